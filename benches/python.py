"""Times the Python package on one core, beside PettingZoo, Pgx and OpenSpiel.

    pip install ".[gym]" "pettingzoo[classic]" pgx open_spiel
    taskset -c 0 python benches/python.py

Each rate is the median of several rounds, in which the programs take turns. A peer that is not installed is left out.
"""

import functools
import importlib.util
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import plotwright as pw

ROUNDS = 5
GAMES_AT_ONCE = 1024
Work = Callable[[], int]
"""Does some work, and says how many steps or moves that was."""


def random_legal(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (masks * (1 + rng.random(masks.shape, dtype=np.float32))).argmax(axis=-1)


def our_vector(opponent: str | None) -> Work:
    env, rng = pw.vector_env("connect4", GAMES_AT_ONCE, opponent=opponent), np.random.default_rng(1)

    def work() -> int:
        _, info = env.reset(seed=1)
        steps, is_done = 0, np.zeros(GAMES_AT_ONCE, bool)
        for _ in range(300):
            # The step that starts a game afresh plays no move, so it does not count.
            steps += GAMES_AT_ONCE - int(is_done.sum())
            _, _, is_done, _, info = env.step(random_legal(info["action_mask"], rng))
        return steps

    return work


def turn_by_turn(env) -> Work:
    rng = random.Random(1)

    def work() -> int:
        steps = 0
        for seed in range(200):
            env.reset(seed=seed)
            for _ in env.agent_iter():
                observation, _, terminated, truncated, _ = env.last()
                if terminated or truncated:
                    break
                env.step(int(rng.choice(np.flatnonzero(observation["action_mask"]))))
                steps += 1
        return steps

    return work


def pettingzoo() -> Work:
    from pettingzoo.classic import connect_four_v3

    return turn_by_turn(connect_four_v3.env())


def pgx() -> Work:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, rng = pgx.make("connect_four"), np.random.default_rng(1)
    init, step = jax.jit(jax.vmap(env.init)), jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys = jax.random.split(jax.random.PRNGKey(1), GAMES_AT_ONCE)

    def work() -> int:
        state = init(keys)
        for _ in range(300):
            np.asarray(state.observation)
            state = step(state, random_legal(np.asarray(state.legal_action_mask), rng), keys)
        state.observation.block_until_ready()
        return 300 * GAMES_AT_ONCE

    return work


def our_state(by_name: bool) -> Work:
    game, choice = pw.Game("connect4"), random.Random(1).choice

    def work() -> int:
        moves = 0
        for _ in range(5000):
            state = game.start()
            while not state.is_over:
                state = state.play(choice(state.moves)) if by_name else state.play_action(choice(state.actions))
                moves += 1
        return moves

    return work


def open_spiel(in_place: bool) -> Work:
    import pyspiel

    game, choice = pyspiel.load_game("connect_four"), random.Random(1).choice

    def work() -> int:
        moves = 0
        for _ in range(5000):
            state = game.new_initial_state()
            while not state.is_terminal():
                if in_place:
                    state.apply_action(choice(state.legal_actions()))
                else:
                    state = state.child(choice(state.legal_actions()))
                moves += 1
        return moves

    return work


class First(pw.Agent):
    def choose(self, turn: pw.Turn) -> pw.Step:
        return turn.moves[0]


def agent(rules: str, in_rhai: bool) -> Work:
    text = f'const GAME = "{pw.Game(rules).name}"; fn choose(turn, w) {{ turn.moves[0] }}'
    entrant = pw.Strategy.from_text(text) if in_rhai else First

    def work() -> int:
        games = pw.play(entrant, rules=rules, games=2000, seed=1, threads=1, progress=False).games
        # The agent takes both seats of Connect Four, and a game lists the first seat's moves.
        return sum(2 * game["moves"] - 1 if rules == "connect4" else game["moves"] for game in games)

    return work


def side_by_side(title: str, works: dict[str, Callable[[], Work]], needs: dict[str, str]) -> None:
    ready = {name: make() for name, make in works.items() if importlib.util.find_spec(needs.get(name, "plotwright"))}
    rates: dict[str, list[float]] = {name: [] for name in ready}
    for _ in range(1 + ROUNDS):
        for name, work in ready.items():
            started = time.perf_counter()
            rates[name].append(work() / (time.perf_counter() - started))
    print(title)
    for name, (_warm_up, *measured) in rates.items():
        rate = statistics.median(measured)
        print(f"  {name:42} {rate:12,.0f} a second  {1e6 / rate:8.2f} µs each")


def time_to_import() -> None:
    code = "import time; started = time.perf_counter(); import plotwright; print(time.perf_counter() - started)"
    seconds = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(ROUNDS)]
    print(f"import plotwright: {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    time_to_import()
    environments = {
        "vector_env, every seat": lambda: our_vector("self"),
        "vector_env, against random moves": lambda: our_vector(None),
        "aec_env": lambda: turn_by_turn(pw.aec_env("connect4")),
        "PettingZoo": pettingzoo,
        "Pgx": pgx,
    }
    side_by_side("Steps of Connect Four", environments, {"PettingZoo": "pygame", "Pgx": "pgx"})
    states = {
        "State.play": lambda: our_state(by_name=True),
        "State.play_action": lambda: our_state(by_name=False),
        "OpenSpiel, child": lambda: open_spiel(in_place=False),
        "OpenSpiel, apply_action": lambda: open_spiel(in_place=True),
    }
    side_by_side("Moves of one state", states, {name: "pyspiel" for name in states if "OpenSpiel" in name})
    agents = {
        f"{rules}, in {language}": functools.partial(agent, rules, language == "Rhai")
        for rules in ("connect4", "standard", "classic", "guideline")
        for language in ("Python", "Rhai")
    }
    side_by_side("Moves of an agent that takes the first legal move, the game included", agents, {})
