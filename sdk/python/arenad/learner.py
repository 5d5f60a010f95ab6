"""One seat in each match of a batch, against an opponent. The environments are views of this."""

import dataclasses
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .batch import Batch
from .native import Action, Observation, Policy


@dataclasses.dataclass(frozen=True)
class Batched:
    """Marks a policy that takes a stack of observations, so that one call serves every match."""

    policy: Callable[[Observation], ArrayLike]

    def __call__(self, observation: Observation) -> Action:
        return np.asarray(np.asarray(self.policy(observation[np.newaxis]))[0])


class Learner:
    def __init__(
        self, game: str, matches: int, opponent: str | Policy, seat: int | None, options: dict[str, Any]
    ) -> None:
        self._game = game
        self._matches = matches
        self._options = {**options, "auto_reset": False}
        self._started = False
        self.seat = Batch(game, **options).seats[0] if seat is None else seat
        self.batch = self._open(opponent)
        self.opponent = opponent

    def _open(self, opponent: str | Policy) -> Batch:
        if isinstance(opponent, str):
            return Batch(self._game, self._matches, seats=[self.seat], house=opponent, **self._options)
        if not callable(opponent):
            raise TypeError(f"the opponent must be a house level or a policy, not {opponent!r}")
        batch = Batch(self._game, self._matches, seats="all", **self._options)
        if self.seat not in batch.seats:
            raise ValueError(f"there is no seat {self.seat}: the table has {batch.seats}")
        return batch

    @property
    def row(self) -> int:
        return self.batch.seats.index(self.seat)

    @property
    def hosted_options(self) -> dict[str, str]:
        """The options of `hosted submit` under which a policy plays as it does here."""
        spec = self.batch.spec
        options = {
            "frame-skip": str(self.batch.frame_skip),
            "observation": spec.observation,
            "actions": spec.action_set,
        }
        picks = self._options.get("picks", ())
        by_seat = dict(enumerate([picks] if isinstance(picks, str) else picks))
        if pick := by_seat.get(self.seat):
            options["pick"] = pick
        return options

    def change_opponent(self, opponent: str | Policy) -> None:
        """The new one plays on from where the matches are."""
        both_policies = callable(opponent) and callable(self.opponent)
        if not both_policies and opponent != self.opponent:
            batch = self._open(opponent)
            if self._started:
                batch.reset()
                for match in range(batch.matches):
                    batch.restore(self.batch.save(match), match)
            self.batch = batch
        self.opponent = opponent

    def reset(self, seed: int) -> None:
        self.batch.reset(seed)
        self._started = True

    def step(self, actions: ArrayLike) -> None:
        """Play an index into spec.actions in each match."""
        if isinstance(self.opponent, str):
            self.batch.step(actions)
            return
        spec = self.batch.spec
        seen = np.delete(self.batch.observations, self.row, axis=1).reshape(-1, *spec.shape)
        if isinstance(self.opponent, Batched):
            others = spec.action_index(self.opponent.policy(seen))
        else:
            others = np.array([self.index(self.opponent(one)) for one in seen], np.int64)
        others = others.reshape(self._matches, -1)
        self.batch.step(np.column_stack([others[:, : self.row], actions, others[:, self.row :]]))

    def index(self, action: Action) -> int:
        return operator.index(self.batch.spec.action_index(np.asarray(action)))

    def observe(self) -> Observation:
        return self.batch.observations[:, self.row].copy()

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.action_masks()[:, self.row]


class HasLearner:
    """What the environments show of their learner."""

    _learner: Learner

    @property
    def batch(self) -> Batch:
        return self._learner.batch

    @property
    def opponent(self) -> str | Policy:
        """A house level or a policy. A new one plays from the next step."""
        return self._learner.opponent

    @opponent.setter
    def opponent(self, opponent: str | Policy) -> None:
        self._learner.change_opponent(opponent)
