"""Gymnasium's vector environment on one batch, which is what gymnasium.make_vec gives."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import spaces
from .learner import HasLearner, Learner
from .native import Observation, Policy
from .spaces import Info


class VectorEnv(HasLearner, vector.VectorEnv[Any, Any, Any]):
    """One seat in each of many matches. Nothing is ever truncated."""

    metadata = {"render_modes": spaces.RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        opponent: str | Policy = "",
        seat: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        """The arguments are those of Env. Mark a policy as Batched, to have it called once in a step."""
        self._learner = Learner(game, num_envs, opponent, seat, options)
        self.hosted_options = self._learner.hosted_options
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**spaces.metadata(self.batch, render_mode), "autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self.num_envs = num_envs
        self.single_observation_space = spaces.observation_space(self.batch.spec)
        self.single_action_space = spaces.action_space(self.batch.spec)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeds: list[int] = []  # of the match in each place

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Match i gets seed + i, and each later one in its place num_envs more.

        options["reset_mask"] chooses the matches to reset.
        """
        if isinstance(seed, Iterable):
            seeds = list(seed)
        else:
            first = None if seed is None else int(seed)
            super().reset(seed=first)
            seeds = [None if first is None else first + match for match in range(self.num_envs)]
        mask = (options or {}).get("reset_mask", [True] * self.num_envs)
        if len(seeds) != self.num_envs or len(mask) != self.num_envs:
            raise ValueError(f"a list of seeds and a reset mask must have {self.num_envs} entries")
        if not self._seeds:
            first = int(self.np_random.integers(spaces.SEEDS))
            self._learner.reset(first)
            self._seeds = list(range(first, first + self.num_envs))
        for match in np.flatnonzero(mask).tolist():
            self._restart(match, seeds[match])
        return self._learner.observe(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        rewards, dones, endings = self.advance(actions)
        infos: Info = {}
        for match, ending in endings.items():
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                ending = {"final_obs": ending.pop("final_obs"), "final_info": ending}
            infos = self._add_info(infos, ending, match)
        return self.observe(), rewards, dones, np.zeros(self.num_envs, np.bool_), infos

    def advance(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_], dict[int, Info]]:
        """Step, and reset as the mode says. Return rewards, dones and the info of each match that is done."""
        batch = self.batch
        row = self._learner.row
        over = np.flatnonzero(batch.dones).tolist()
        self._learner.step(batch.spec.action_index(actions))
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            for match in over:
                self._restart(match)
        rewards = batch.rewards[:, row].copy()
        dones = batch.dones.copy()
        endings = {match: spaces.info(batch, match, row) for match in np.flatnonzero(dones).tolist()}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            for match, ending in endings.items():
                ending["final_obs"] = batch.observations[match, row].copy()
                self._restart(match)
        return rewards, dones, endings

    def observe(self) -> Observation:
        return self._learner.observe()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions can be taken now, in each match."""
        return self._learner.action_masks()

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(self.batch.render(match) for match in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_learner"):  # Gymnasium also closes an environment that failed to open
            self.batch.close()

    def _restart(self, match: int, seed: int | None = None) -> None:
        self._seeds[match] = self._seeds[match] + self.num_envs if seed is None else int(seed)
        self.batch.restart(match, self._seeds[match])
