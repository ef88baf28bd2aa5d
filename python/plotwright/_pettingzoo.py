"""The PettingZoo environment."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from . import _core
from ._gymnasium import RENDER_MODES, Remade, fresh_seed, observation_space, rendered


class AecEnv(Remade, AECEnv[str, dict[str, NDArray[Any]], Any]):
    """See `plotwright.aec_env`.

    Attributes:
        observation_parts: The shape of each part of the flat observation, by name and in order.
    """

    metadata = {"name": "plotwright_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}

    def __init__(self, episodes: _core.Episodes, seats: Iterable[int], render_mode: str | None) -> None:
        self._episodes = episodes
        self._has_seed = False
        self._seats = {f"seat_{seat}": seat for seat in seats}
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.observation_parts = episodes.parts()
        self.action_spaces = {agent: spaces.Discrete(episodes.action_count) for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.reset([fresh_seed() if seed is None and not self._has_seed else seed])
        self._has_seed = True
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # type: ignore[assignment]
        self.agent_selection = f"seat_{self._episodes.seat}"

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        observation, mask = self._episodes.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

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

    def render(self) -> str | None:
        return rendered(self._episodes.view(self._episodes.seat), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _new_observation_space(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (self._episodes.action_count,), np.int8)
        return spaces.Dict({"observation": observation_space(self.observation_parts), "action_mask": mask})
