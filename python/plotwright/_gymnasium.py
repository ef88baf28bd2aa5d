"""The Gymnasium environments."""

import math
import secrets
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import ArgumentError, InputError

Observation = NDArray[np.float32]
Made = TypeVar("Made")
RENDER_MODES = ["ansi", "human"]
# An observation's numbers come from 64-bit integers, and a game declares no tighter bounds.
_LARGEST = 2.0**63


def observation_space(parts: dict[str, tuple[int, ...]]) -> spaces.Space[Any]:
    return spaces.Box(-_LARGEST, _LARGEST, (sum(map(math.prod, parts.values())),), np.float32)


def fresh_seed() -> int:
    return secrets.randbelow(1 << 48)


def rendered(state: _core.State, render_mode: str | None) -> str | None:
    if render_mode == "human":
        print(state, end="\n\n")
    return repr(state) if render_mode == "ansi" else None


class Remade:
    """As is usual in Gymnasium, a pickled or copied environment has the same settings, and needs a `reset`."""

    def made_by(self: Made, make: Callable[[], Made]) -> Made:
        vars(self)["_make"] = make
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return vars(self)["_make"], ()


class GymEnv(Remade, gymnasium.Env[Observation, int]):
    """See `plotwright.gym_env`. Each `info` has `action_mask`, `seat` and `illegal`.

    Attributes:
        observation_parts: The shape of each part of the flat observation, by name and in order.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}

    def __init__(self, episodes: _core.Episodes, render_mode: str | None) -> None:
        self._episodes = episodes
        self._has_seed = False
        self.render_mode = render_mode
        self.observation_parts = episodes.parts()
        self.observation_space = observation_space(self.observation_parts)
        self.action_space = spaces.Discrete(episodes.action_count)  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._episodes.reset([fresh_seed() if seed is None and not self._has_seed else seed])
        self._has_seed = True
        super().reset(seed=None if seed is None else int(seed))
        return self._observe()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        mover = self._episodes.seat
        rewards, ends = self._episodes.step(action)
        observation, info = self._observe()
        terminated, truncated = ends[mover] if all(map(any, ends)) else (False, False)
        return observation, rewards[mover], terminated, truncated, {**info, "rewards": np.array(rewards)}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, in the form that `MaskablePPO` of sb3-contrib asks for."""
        return self._episodes.observe(self._episodes.seat)[1].astype(bool)

    @property
    def state(self) -> _core.State:
        """What the learner's seat knows now."""
        return self._episodes.view(self._episodes.seat)

    def render(self) -> Any:
        return rendered(self.state, self.render_mode)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        seat = self._episodes.seat
        observation, mask = self._episodes.observe(seat)
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": mask, "seat": seat, "illegal": self._episodes.was_illegal}


class VectorEnv(Remade, gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """See `plotwright.vector_env`. Each `info` has arrays of what `GymEnv` gives.

    Attributes:
        observation_parts: The shape of each part of one flat observation, by name and in order.
    """

    metadata = {"render_modes": [], "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(self, episodes: _core.Episodes, num_envs: int) -> None:
        self._episodes = episodes
        self._has_seed = False
        self.num_envs = num_envs
        self.observation_parts = episodes.parts()
        self.single_observation_space = observation_space(self.observation_parts)
        self.single_action_space = spaces.Discrete(episodes.action_count)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is None and not self._has_seed:
            seed = fresh_seed()
        seeds: Sequence[int | None]
        if isinstance(seed, int | np.integer):
            seeds = range(seed, seed + self.num_envs)
        elif seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, str) or np.shape(seed) != (self.num_envs,):
            raise ArgumentError(f"`seed` must be a whole number, or a list of {self.num_envs}, not {seed!r}")
        else:
            seeds = seed
        self._episodes.reset(list(seeds))
        self._has_seed = True
        return self._observe({})

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu":
            raise ArgumentError(f"`actions` must be whole numbers, not {numbers.dtype}")
        if numbers.shape != (self.num_envs,):
            raise InputError(f"`actions` must have the shape ({self.num_envs},), not {numbers.shape}")
        own, rewards, terminated, truncated, illegal = self._episodes.step_all(numbers.astype(np.int64).tobytes())
        observations, info = self._observe({"rewards": rewards.reshape(self.num_envs, -1), "illegal": illegal})
        return observations, own, terminated, truncated, info

    def _observe(self, info: dict[str, Any]) -> tuple[Observation, dict[str, Any]]:
        observations, masks, seats = self._episodes.observe_all()
        info = {"action_mask": masks.reshape(self.num_envs, -1), "seat": seats, **info}
        # By Gymnasium's convention, `_key` says which games have a value for `key`.
        have_it = {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return observations.reshape(self.num_envs, -1), info | have_it
