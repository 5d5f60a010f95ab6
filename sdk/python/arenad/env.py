"""One match at a time, in the shapes of Gymnasium and PettingZoo.

Importing this registers arenad/SSHFighter-v0, arenad/Crewrift-v0 and arenad/BotStrikes-v0.
"""

import importlib.util
import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import spaces
from .batch import Batch, State
from .learner import HasLearner, Learner
from .native import Action, Observation, Policy
from .spaces import Info

if TYPE_CHECKING or importlib.util.find_spec("pettingzoo"):
    from pettingzoo import ParallelEnv as _ParallelBase
else:
    _ParallelBase = object


class Env(HasLearner, gymnasium.Env[Observation, Any]):
    """One seat of a match. A match always ends by its own rules, so nothing is ever truncated."""

    metadata = {"render_modes": spaces.RENDER_MODES}

    def __init__(
        self,
        game: str,
        opponent: str | Policy = "",
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        """opponent is a house level, or for self-play a policy, which plays each other seat from that
        seat's own observation. seat is the task's, or else 0. The options are those of Batch.
        """
        self._learner = Learner(game, 1, opponent, seat, options)
        self.hosted_options = self._learner.hosted_options
        self.metadata = spaces.metadata(self.batch, render_mode)
        self.render_mode = render_mode
        self.observation_space = spaces.observation_space(self.batch.spec)
        self.action_space = spaces.action_space(self.batch.spec)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._learner.reset(int(self.np_random.integers(spaces.SEEDS)) if seed is None else seed)
        return self._observe(), {}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        self._learner.step([self._learner.index(action)])
        batch = self._learner.batch
        row = self._learner.row
        reward = float(batch.rewards[0, row])
        return self._observe(), reward, bool(batch.dones[0]), False, spaces.info(batch, 0, row)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions can be taken now, under the name that MaskablePPO looks for."""
        return np.array(self._learner.action_masks()[0])

    def render(self) -> Any:
        return self.batch.render() if self.render_mode else None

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
        return np.array(self._learner.batch.observations[0, self._learner.row])


class ParallelEnv(_ParallelBase):
    """Several seats of a match, with PettingZoo's parallel API. The agents are "seat_0" and so on."""

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        """The options are those of Batch. Without seats, all are the caller's."""
        options.setdefault("seats", "all")
        self.batch = Batch(game, auto_reset=False, **options)
        spec = self.batch.spec
        self.metadata = {"name": f"arenad_{spec.game}_v0", **spaces.metadata(self.batch, render_mode)}
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in self.batch.seats]
        self.agents: list[str] = []  # all of them until the match ends, since the dead play on or return
        self.observation_spaces = {agent: spaces.observation_space(spec) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space(spec) for agent in self.possible_agents}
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

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.batch.reset(int(self._random.integers(spaces.SEEDS)) if seed is None else seed)
        return self._observe(), {agent: {} for agent in self.possible_agents}

    def step(
        self, actions: Mapping[str, Action]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """Return observations, rewards, terminations, truncations and infos. An agent left out is idle."""
        batch, agents = self.batch, self.possible_agents
        if unknown := [agent for agent in actions if agent not in agents]:
            raise ValueError(f"there is no agent {unknown[0]!r}: they are {', '.join(agents)}")
        chosen = (batch.spec.action_index(np.asarray(actions.get(agent, 0))) for agent in agents)
        batch.step([[operator.index(action) for action in chosen]])
        return (
            self._observe(),
            dict(zip(agents, batch.rewards[0].tolist(), strict=True)),
            dict.fromkeys(agents, bool(batch.dones[0])),
            dict.fromkeys(agents, False),
            {agent: spaces.info(batch, 0, row) for row, agent in enumerate(agents)},
        )

    def render(self) -> NDArray[np.uint8] | None:
        return self.batch.render() if self.render_mode else None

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
    gymnasium.register(
        f"arenad/{_title}-v0",
        entry_point="arenad.env:Env",
        vector_entry_point="arenad.vector:VectorEnv",
        kwargs={"game": _title.lower()},
        # A wrapper would keep `env.opponent = ...` to itself.
        order_enforce=False,
        disable_env_checker=True,
    )
