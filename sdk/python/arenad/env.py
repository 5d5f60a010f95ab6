"""One match at a time, in the shapes of Gymnasium and PettingZoo.

Importing this registers arenad/SSHFighter-v0, arenad/Crewrift-v0 and arenad/BotStrikes-v0.
"""

import operator
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .batch import Batch, State
from .native import Action, Observation, Policy, Spec

Info = dict[str, Any]

_SEEDS = 2**62
_FEATURE_BOUND = 100.0  # most are within 1; a place on the largest map is not
_LAST_COLOUR = 15


def _observation_space(spec: Spec) -> spaces.Box:
    if not spec.features:
        return spaces.Box(0, _LAST_COLOUR, spec.shape, np.uint8)
    return spaces.Box(-_FEATURE_BOUND, _FEATURE_BOUND, spec.shape, np.float32)


def _action_space(spec: Spec) -> spaces.Space[Any]:
    return spaces.MultiDiscrete(list(spec.factors)) if spec.factors else spaces.Discrete(len(spec.actions))


def _index(spec: Spec, action: Action) -> int:
    return operator.index(spec.action_index(np.asarray(action)))


def _info(batch: Batch, row: int) -> Info:
    return {"outcome": int(batch.outcomes[0, row]), "result": batch.result()} if batch.dones[0] else {}


class Env(gymnasium.Env[Observation, Any]):
    """One seat of a match. A match always ends by its own rules, so nothing is ever truncated."""

    def __init__(
        self, game: str, opponent: str | Policy = "", seat: int = 0, render_mode: None = None, **options: Any
    ) -> None:
        """opponent is a house level, or for self-play a policy, which plays each other seat from that
        seat's own observation and may be replaced at any time. The options are those of Batch.
        """
        if isinstance(opponent, str):
            self.batch = Batch(game, seats=[seat], house=opponent, auto_reset=False, **options)
        else:
            self.batch = Batch(game, seats="all", auto_reset=False, **options)
            if seat not in self.batch.seats:
                raise ValueError(f"there is no seat {seat}: the table has {self.batch.seats}")
        self.opponent = opponent
        self.observation_space = _observation_space(self.batch.spec)
        self.action_space = _action_space(self.batch.spec)
        self._row = self.batch.seats.index(seat)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.batch.reset(int(self.np_random.integers(_SEEDS)) if seed is None else seed)
        return self._observe(), {}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        batch = self.batch
        actions = [
            action if row == self._row or isinstance(self.opponent, str) else self.opponent(seen.copy())
            for row, seen in enumerate(batch.observations[0])
        ]
        batch.step([[_index(batch.spec, chosen) for chosen in actions]])
        reward = float(batch.rewards[0, self._row])
        return self._observe(), reward, bool(batch.dones[0]), False, _info(batch, self._row)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions can be taken now, under the name that MaskablePPO looks for."""
        return np.array(self.batch.action_masks()[0, self._row])

    def save(self) -> State:
        """Copy the match, for a search."""
        return self.batch.save()

    def restore(self, state: State) -> Observation:
        """Go back to a saved moment."""
        self.batch.restore(state)
        return self._observe()

    def close(self) -> None:
        self.batch.close()

    def _observe(self) -> Observation:
        return np.array(self.batch.observations[0, self._row])


class ParallelEnv:
    """Several seats of a match, with PettingZoo's parallel API. The agents are "seat_0" and so on."""

    render_mode = None

    def __init__(self, game: str, **options: Any) -> None:
        """The options are those of Batch. Without seats, all are the caller's."""
        options.setdefault("seats", "all")
        self.batch = Batch(game, auto_reset=False, **options)
        spec = self.batch.spec
        self.metadata = {"name": f"arenad_{spec.game}_v0", "render_modes": []}
        self.possible_agents = [f"seat_{seat}" for seat in self.batch.seats]
        self.agents: list[str] = []  # all of them until the match ends, since the dead play on or return
        self.observation_spaces = {agent: _observation_space(spec) for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: _action_space(spec) for agent in self.possible_agents
        }
        self._random = np.random.default_rng()

    @property
    def unwrapped(self) -> "ParallelEnv":
        return self

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.batch.reset(int(self._random.integers(_SEEDS)) if seed is None else seed)
        return self._observe(), {agent: {} for agent in self.possible_agents}

    def step(
        self, actions: Mapping[str, Action]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """Return observations, rewards, terminations, truncations and infos. An agent left out is idle."""
        batch, agents = self.batch, self.possible_agents
        if unknown := [agent for agent in actions if agent not in agents]:
            raise ValueError(f"there is no agent {unknown[0]!r}: they are {', '.join(agents)}")
        batch.step([[_index(batch.spec, actions.get(agent, 0)) for agent in agents]])
        return (
            self._observe(),
            dict(zip(agents, batch.rewards[0].tolist(), strict=True)),
            dict.fromkeys(agents, bool(batch.dones[0])),
            dict.fromkeys(agents, False),
            {agent: _info(batch, row) for row, agent in enumerate(agents)},
        )

    def save(self) -> State:
        """Copy the match, for a search."""
        return self.batch.save()

    def restore(self, state: State) -> dict[str, Observation]:
        """Go back to a saved moment."""
        self.batch.restore(state)
        return self._observe()

    def close(self) -> None:
        self.batch.close()

    def _observe(self) -> dict[str, Observation]:
        self.agents = [] if self.batch.dones[0] else list(self.possible_agents)
        return dict(zip(self.possible_agents, self.batch.observations[0].copy(), strict=True))


for _title in ("SSHFighter", "Crewrift", "BotStrikes"):
    gymnasium.register(f"arenad/{_title}-v0", entry_point="arenad.env:Env", kwargs={"game": _title.lower()})
