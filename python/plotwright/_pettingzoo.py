"""The PettingZoo environments."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from . import _core
from ._errors import ArgumentError, InputError
from ._gymnasium import RENDER_MODES, Remade, fresh_seed, observation_space, rendered

Observation = dict[str, NDArray[Any]]
Infos = dict[str, dict[str, Any]]


class Seats(Remade):
    """What both environments have: an agent for each of the learner's seats, and its spaces.

    Attributes:
        observation_parts: The shape of each part of the flat observation, by name and in order.
    """

    def __init__(self, episodes: _core.Episodes, seats: Iterable[int], render_mode: str | None) -> None:
        self._episodes = episodes
        self._has_seed = False
        self._seats = {f"seat_{seat}": seat for seat in seats}
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.observation_parts = episodes.parts()
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(episodes.action_count) for agent in self._seats
        }
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        return rendered(self._episodes.view(self._episodes.seat), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _deal(self, seed: int | None) -> None:
        self._episodes.reset([fresh_seed() if seed is None and not self._has_seed else seed])
        self._has_seed = True
        self.agents = list(self.possible_agents)

    def _observed(self, agent: str, at_once: bool) -> Observation:
        observation, mask = self._episodes.observe(self._seats[agent], at_once)
        return {"observation": observation, "action_mask": mask}

    def _new_observation_space(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (self._episodes.action_count,), np.int8)
        return spaces.Dict({"observation": observation_space(self.observation_parts), "action_mask": mask})


class AecEnv(Seats, AECEnv[str, Observation, Any]):
    """See `plotwright.aec_env`."""

    metadata = {"name": "plotwright_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._deal(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # type: ignore[assignment]
        self.agent_selection = f"seat_{self._episodes.seat}"

    def observe(self, agent: str) -> Observation:
        return self._observed(agent, at_once=False)

    def step(self, action: int | None) -> None:
        mover = f"seat_{self._episodes.seat}"
        if self.agents and (self.terminations[self.agent_selection] or self.truncations[self.agent_selection]):
            self._was_dead_step(action)
            return
        rewards, ends = self._episodes.step(action)
        self._cumulative_rewards[mover] = 0.0
        for agent in self.agents:
            self.rewards[agent] = rewards[self._seats[agent]]
            self.terminations[agent], self.truncations[agent] = ends[self._seats[agent]]
        if self._episodes.was_illegal:
            self.infos[mover] = {"illegal": True}
        self._accumulate_rewards()
        self.agent_selection = f"seat_{self._episodes.seat}"
        # PettingZoo has each agent that is out take one last step, with the action `None`.
        self._deads_step_first()
        if self.render_mode == "human":
            self.render()


class AllAtOnceEnv(Seats, ParallelEnv[str, Observation, Any]):
    """See `plotwright.parallel_env`."""

    metadata = {"name": "plotwright_v0", "render_modes": RENDER_MODES}

    def __init__(self, episodes: _core.Episodes, seats: Iterable[int], render_mode: str | None) -> None:
        super().__init__(episodes, seats, render_mode)
        self.agents = []
        # The action mask of each agent that has a move to make in the next step.
        self._masks: dict[str, NDArray[Any]] = {}

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._deal(seed)
        return self._observe_all(), {agent: {} for agent in self.agents}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise ArgumentError("no game is under way, so call `reset`")
        self._check(actions)
        rewards = dict.fromkeys(self.agents, 0.0)
        infos: Infos = {agent: {} for agent in self.agents}
        terminations, truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        while (mover := f"seat_{self._episodes.seat}") in self._masks:
            if terminations[mover] or truncations[mover]:
                break
            del self._masks[mover]
            paid, ends = self._episodes.step(actions[mover])
            for agent in self.agents:
                rewards[agent] += paid[self._seats[agent]]
                terminations[agent], truncations[agent] = ends[self._seats[agent]]
            if self._episodes.was_illegal:
                infos[mover] = {"illegal": True}
        observations = self._observe_all()
        self.agents = [agent for agent in self.agents if not (terminations[agent] or truncations[agent])]
        if self.render_mode == "human":
            self.render()
        return observations, rewards, terminations, truncations, infos

    def _observe_all(self) -> dict[str, Observation]:
        observations = {agent: self._observed(agent, at_once=True) for agent in self.agents}
        masks = {agent: seen["action_mask"].copy() for agent, seen in observations.items()}
        self._masks = {agent: mask for agent, mask in masks.items() if mask.any()}
        return observations

    def _check(self, actions: Mapping[str, Any]) -> None:
        """Refuses a bad action before any is played, so that the game stays as it was."""
        for agent, mask in self._masks.items():
            if agent not in actions:
                raise ArgumentError(f"`{agent}` is to move, and has no action")
            action = actions[agent]
            if not hasattr(action, "__index__") or not 0 <= action < len(mask):
                raise ArgumentError(f"the action of `{agent}` must be from 0 to {len(mask) - 1}, not {action!r}")
            if self._episodes.raises_if_illegal and not mask[action]:
                raise InputError(f"the action {action} of `{agent}` is not legal here")
