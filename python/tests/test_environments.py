"""States and environments, for every bundled game and every example."""

import random
import warnings

import numpy as np
import plotwright as pw
import pytest
from conftest import ROOT
from gymnasium.utils.env_checker import check_env

with warnings.catch_warnings():
    # PettingZoo's tests import some of its own deprecated environments.
    warnings.simplefilter("ignore")
    from pettingzoo.test import api_test, parallel_api_test, seed_test

GAMES = [*sorted(ROOT.glob("games/*.game.rhai")), *sorted(ROOT.glob("examples/games/*.game.rhai"))]
every_game = pytest.mark.parametrize("rules", [*sorted(ROOT.glob("rules/*.ron")), *GAMES], ids=lambda path: path.stem)


def named(path):
    return path.stem if path.suffix == ".ron" else path


def first_legal(info):
    return info["action_mask"].argmax(axis=-1)


@every_game
@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(rules):
    check_env(pw.gym_env(named(rules)), skip_render_check=True)


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it(rules):
    api_test(pw.aec_env(named(rules), render_mode="ansi"), num_cycles=100)
    seed_test(lambda: pw.aec_env(named(rules)), num_cycles=50)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("rules", "options"),
    [("battle", {"seats": 4}), ("guideline", {"seats": 2}), ("ppt", {"seats": 2}), ("holdem", {"opponent": "shark"})],
)
def test_pettingzoo_accepts_other_seatings(rules, options):
    api_test(pw.aec_env(rules, **options), num_cycles=300)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("tron", {}),
        ("tron", {"rule": {"riders": 4}}),
        ("tron", {"opponent": "surveyor", "seat": 1}),
        ("dilemma", {"rule": {"noise": 0.1}}),
        ("dilemma", {"max_moves": 3}),
        ("connect4", {}),
    ],
)
def test_pettingzoo_accepts_the_parallel_environment(rules, options):
    parallel_api_test(pw.parallel_env(rules, **options), num_cycles=300)
    api_test(pw.aec_env(rules, **options), num_cycles=50)


def test_a_parallel_step_is_one_joint_move_and_a_bad_one_changes_nothing():
    env = pw.parallel_env("dilemma", rule={"rounds": 2})
    observations, _ = env.reset(seed=1)
    assert [list(seen["action_mask"]) for seen in observations.values()] == [[1, 1], [1, 1]]
    for actions in ({"seat_0": 1}, {"seat_0": 1, "seat_1": 2}):
        with pytest.raises(pw.Error, match="seat_1"):
            env.step(actions)
    assert env.step({"seat_0": 0, "seat_1": 1})[2] == {"seat_0": False, "seat_1": False}
    assert env.step({"seat_0": 1, "seat_1": 1})[1] == {"seat_0": 1, "seat_1": 6}
    assert env.agents == []


def test_a_state_gives_its_fen():
    assert pw.Game("chess").start().play("e2e4").text == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    assert pw.Game("connect4").start().text is None


@every_game
def test_a_vector_is_its_games_one_by_one(rules):
    vector = pw.vector_env(named(rules), 3, max_moves=12)
    singles = [pw.gym_env(named(rules), max_moves=12) for _ in range(3)]
    observations, info = vector.reset(seed=5)
    steps = [(*env.reset(seed=5 + index), False) for index, env in enumerate(singles)]
    for _ in range(30):
        assert vector.observation_space.contains(observations)
        assert np.array_equal(observations, [step[0] for step in steps])
        assert np.array_equal(info["action_mask"], [step[1]["action_mask"] for step in steps])
        observations, rewards, terminated, truncated, info = vector.step(first_legal(info))
        for index, env in enumerate(singles):
            if steps[index][2]:
                steps[index] = (*env.reset(), False)
                continue
            observation, reward, *ends, own_info = env.step(first_legal(steps[index][1]))
            assert [reward, *ends] == [rewards[index], terminated[index], truncated[index]]
            steps[index] = (observation, own_info, any(ends))


def test_an_environment_deals_the_games_of_play():
    class First(pw.Agent):
        game = "2048"

        def choose(self, turn):
            return turn.move(min(turn.actions))

    env = pw.gym_env("2048")
    returns = []
    for seed in (7, None, None):
        _, info = env.reset(seed=seed)
        returns.append(0)
        is_done = False
        while not is_done:
            _, reward, is_done, _, info = env.step(first_legal(info))
            returns[-1] += reward
    assert returns == [game["score"] for game in pw.play(First, games=3, seed=7).games]


def test_a_fight_has_a_rival_unless_told_otherwise():
    assert [len(pw.aec_env(rules).possible_agents) for rules in ("battle", "ppt", "classic")] == [2, 2, 1]
    assert pw.aec_env("battle", seats=1).possible_agents == ["seat_0"]


def test_opponents_and_seats():
    class Left(pw.Agent):
        def choose(self, turn):
            return turn.moves[0]

    for opponent in (Left, "centrist"):
        env = pw.gym_env("connect4", opponent=opponent)
        assert {env.reset(seed=seed)[1]["seat"] for seed in range(4)} == {0, 1}
    env = pw.gym_env("connect4", opponent=Left, seat=1, render_mode="ansi")
    env.reset(seed=1)
    assert [env.step(7)[1:3] for _ in range(3)] == [(0, False), (0, False), (-1, True)]
    assert env.render().count("X") == 4

    env = pw.gym_env("connect4", opponent="self")
    env.reset(seed=1)
    *_, last = (env.step(column) for column in [1, 2, 1, 2, 1, 2, 1])
    assert last[1:3] == (1, True)
    assert last[4]["rewards"].tolist() == [1, -1]


def test_an_opponents_failure_is_no_win():
    class Broken(pw.Agent):
        def choose(self, turn):
            raise LookupError("oops")

    env = pw.gym_env("connect4", opponent=Broken, seat=0)
    env.reset(seed=1)
    with pytest.raises(pw.ScriptError, match="oops"):
        env.step(1)


def test_an_illegal_action_never_pays():
    env = pw.gym_env("connect4")
    env.reset(seed=1)
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["illegal"]) == (-1, True, True)

    env = pw.gym_env("holdem", opponent="caller")
    _, info = next(step for seed in range(9) if not (step := env.reset(seed=seed))[1]["action_mask"].all())
    assert env.step(info["action_mask"].argmin())[1] < -10

    vector = pw.vector_env("connect4", 2, illegal="raise")
    before, _ = vector.reset(seed=1)
    with pytest.raises(ValueError, match="not legal in game 1"):
        vector.step([1, 0])
    with pytest.raises(ValueError, match="from 0 to 7"):
        vector.step([1, 8])
    assert np.array_equal(vector._observe({})[0], before)


def dealt(game, cards):
    state = game.start()
    for card in cards:
        state = state.play(card)
    return state


def test_nothing_that_a_seat_is_shown_depends_on_its_rivals_cards():
    game = pw.Game("holdem")
    first, second = (dealt(game, ["Ah", "Kh", *rivals]) for rivals in (["2c", "7d"], ["Qs", "Qd"]))
    flop_turn_and_river = iter(["3s", "8s", "Jd", "4h", "9c"])
    while first.view(0)["last_winner"] == game.start().view(0)["last_winner"]:
        assert first != second
        assert first.view(0) == second.view(0)
        assert first.view(1) != second.view(1)
        assert np.array_equal(first.observation(0), second.observation(0))
        assert not np.array_equal(first.observation(1), second.observation(1))
        move = next(flop_turn_and_river) if first.to_move == pw.CHANCE else "call"
        first, second = first.play(move), second.play(move)
    assert first.view(0) != second.view(0), "the showdown turns the cards over"


def test_rules_that_hide_a_rivals_screen_keep_it_out_of_the_observation():
    def after(rivals_choice):
        env = pw.aec_env("ppt", seats=2)
        env.reset(seed=1)
        env.step(np.flatnonzero(env.observe("seat_0")["action_mask"])[0])
        env.step(np.flatnonzero(env.observe("seat_1")["action_mask"])[rivals_choice])
        for _ in range(3):
            while env.agent_selection == "seat_1":
                env.step(first_legal(env.observe("seat_1")))
            own = env.observe("seat_0")
            env.step(first_legal(own))
        return own["observation"], env.observe("seat_1")["observation"]

    (own, rivals), (own_again, other_rivals) = after(0), after(5)
    assert np.array_equal(own, own_again)
    assert not np.array_equal(rivals, other_rivals)


def test_stepping_a_state():
    start = pw.Game("connect4").start()
    state = start.play("4")
    assert (start.to_move, state.to_move, state.moves, state.is_over) == (0, 1, list("1234567"), False)
    assert state.view(0) == {"discs": [1 << 21, 0], "seat": 1, "winner": -1}
    assert len({start.play("1").play("2").play("3"), start.play("3").play("2").play("1"), state}) == 2
    for move in "545454":
        state = state.play(move)
    assert (state.to_move, state.moves, state.is_over, state.payoffs) == (None, [], True, [1, -1])
    assert "Payoffs: [1, -1]" in state._repr_html_()


def test_chance_is_listed_or_sampled_or_left_to_a_seed():
    game = pw.Game("2048", rule={"size": 3})
    start = game.start()
    assert (start.to_move, len(start.moves), start.moves[0]) == (pw.CHANCE, 18, "2 at (0, 0)")
    assert sum(start.odds) == pytest.approx(1)
    assert start.play("4 at (1, 2)").view()["board"] == [[0, 0, 0], [0, 0, 4], [0, 0, 0]]
    assert start.sample(random.Random(1)) == start.sample(random.Random(1))
    assert start.sample(np.random.default_rng(1)).to_move == 0
    state = game.start(seed=1)
    while not state.is_over:
        assert state.to_move == 0
        state = state.play(state.moves[0])
    assert str(state.view()["board"][0][0]) in state._repr_html_()
