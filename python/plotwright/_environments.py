"""Makes environments. Gymnasium and PettingZoo are imported only when one is asked for."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core
from ._entrants import Entrant, Rules, listed, to_rust
from ._errors import ArgumentError, InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._gymnasium import GymEnv, VectorEnv
    from ._pettingzoo import AecEnv, AllAtOnceEnv

MOST_GAMES = 1 << 20


class EnvironmentOptions(TypedDict, total=False):
    """The keywords of every environment."""

    rule: Mapping[str, Any]
    opponent: Entrant | Sequence[Entrant]
    seat: int
    seats: int
    max_moves: int
    illegal: Literal["forfeit", "raise"]


def gym_env(rules: Rules, *, render_mode: str | None = None, **options: Unpack[EnvironmentOptions]) -> GymEnv:
    """A Gymnasium environment in which the learner plays one seat.

    >>> env = gym_env("connect4", opponent="centrist")
    >>> observation, info = env.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))

    Args:
        rules: A rule set, a game's name, a `.ron` file or a `.game.rhai` file. `rule` changes its fields.
        render_mode: "ansi" makes `render` return the board, and "human" prints it at each step.
        **options: `opponent` plays the other seats: an entrant, or one for each. By default they move at random; with
            "self", the learner plays every seat. `seat` fixes the learner's seat, which otherwise changes from game to
            game. `seats` is the number of seats, and `max_moves` truncates a game. An action that the mask forbids
            loses the game, or with `illegal="raise"` raises an error.
    """
    _require("gymnasium")
    from ._gymnasium import GymEnv

    env = GymEnv(_episodes(rules, options, plays_all_seats=False), _checked(render_mode))
    return env.made_by(functools.partial(gym_env, rules, render_mode=render_mode, **options))


def vector_env(rules: Rules, num_envs: int, **options: Unpack[EnvironmentOptions]) -> VectorEnv:
    """A Gymnasium vector environment, whose `num_envs` games are all stepped in one call to Rust.

    Game `i` is the game of `gym_env` with the seed `seed + i`. One that has ended starts afresh at the next step.
    """
    _require("gymnasium")
    from ._gymnasium import VectorEnv

    if not hasattr(num_envs, "__index__"):
        raise ArgumentError(f"`num_envs` must be a whole number, not {num_envs!r}")
    if not 1 <= num_envs <= MOST_GAMES:
        raise InputError(f"`num_envs` must be from 1 to {MOST_GAMES:,}")
    env = VectorEnv(_episodes(rules, options, plays_all_seats=False), int(num_envs))
    return env.made_by(functools.partial(vector_env, rules, num_envs, **options))


def aec_env(rules: Rules, *, render_mode: str | None = None, **options: Unpack[EnvironmentOptions]) -> AecEnv:
    """A PettingZoo environment, whose agents `seat_0`, `seat_1` and so on take turns.

    An observation is a dict of `observation` and `action_mask`. The options are those of `gym_env`. With an `opponent`,
    only the learner's `seat` is an agent.
    """
    _require("pettingzoo")
    from ._pettingzoo import AecEnv

    env = AecEnv(*_episodes_and_seats(rules, options), _checked(render_mode))
    return env.made_by(functools.partial(aec_env, rules, render_mode=render_mode, **options))


def parallel_env(
    rules: Rules, *, render_mode: str | None = None, **options: Unpack[EnvironmentOptions]
) -> AllAtOnceEnv:
    """A PettingZoo parallel environment, in which each step takes an action from every agent.

    >>> env = parallel_env("tron")
    >>> observations, infos = env.reset(seed=1)
    >>> actions = {agent: env.action_space(agent).sample(observations[agent]["action_mask"]) for agent in env.agents}
    >>> observations, rewards, terminations, truncations, infos = env.step(actions)

    An agent that has no move in a step has a mask of zeros, and its action is ignored. The rest is as in `aec_env`.
    """
    _require("pettingzoo")
    from ._pettingzoo import AllAtOnceEnv

    env = AllAtOnceEnv(*_episodes_and_seats(rules, options), _checked(render_mode))
    return env.made_by(functools.partial(parallel_env, rules, render_mode=render_mode, **options))


def _episodes_and_seats(rules: Rules, options: EnvironmentOptions) -> tuple[_core.Episodes, Sequence[int]]:
    if options.get("opponent") in (None, "self"):
        episodes = _episodes(rules, options, plays_all_seats=True)
        return episodes, range(episodes.seats)
    seat = options.get("seat") or 0
    return _episodes(rules, {**options, "seat": seat}, plays_all_seats=True), [seat]


def _episodes(rules: Rules, options: Mapping[str, Any], plays_all_seats: bool) -> _core.Episodes:
    rest = dict(options)
    game = _core.Game(rules, rest.pop("rule", None))
    opponent = rest.pop("opponent", None)
    if (isinstance(opponent, str) and opponent == "self") or (opponent is None and plays_all_seats):
        return _core.Episodes(game, None, rest)
    return _core.Episodes(game, [to_rust(entrant) for entrant in listed(opponent)], rest)


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi", "human"):
        raise InputError(f'`render_mode` must be "ansi", "human" or None, not {render_mode!r}')
    return render_mode


def _require(package: str) -> None:
    try:
        importlib.import_module(package)
    except ImportError as missing:
        raise ImportError(f'this environment needs {package}: pip install "plotwright[gym]"') from missing
