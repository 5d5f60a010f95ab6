"""Many matches in this process, stepped by one call into the library."""

import ctypes
import json
import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from _arenad_core import library
from numpy.typing import ArrayLike, NDArray

from .native import Native, Observation, Spec


class State(Native):
    """A moment of one match, from Batch.save. It can be restored any number of times."""

    def __getstate__(self) -> bytes:
        return self._ask_text("arena_encode")

    def __setstate__(self, encoded: bytes) -> None:
        super().__init__()
        self._call("arena_state_decode", encoded)


class Batch(Native):
    """Matches on the ladder's engine and settings.

    Its arrays are filled in place by every call, so copy what you keep. All but dones have the shape
    (matches, seats, ...). A step uses every core when there is enough work, with the same results.
    """

    def __init__(
        self,
        game: str,
        matches: int = 1,
        *,
        task: str | None = None,
        seats: Sequence[int] | Literal["all"] | None = None,
        house: str | None = None,
        picks: Sequence[str | None] = (),
        rotate: bool | None = None,
        frame_skip: int | None = None,
        observation: str | None = None,
        action_set: str | None = None,
        reward: str | None = None,
        auto_reset: bool = True,
        openings: bool = False,
        latency: int = 0,
        threads: int | None = None,
        setup: Mapping[str, object] | None = None,
    ) -> None:
        """Make a batch, which has no matches until it is reset.

        task is one of the game's starter tasks, which decides the options that are left out.
        seats are the caller's (0, by default), and the house level (the weakest) plays the rest. picks names
        each seat's fighter; the seed draws any that are left out. With rotate, the seed also moves everyone
        round the table, so that sides vary. With openings, the seed plays everybody's first moves, as in a
        duel, and actions have no effect meanwhile. latency is the ticks before an action takes effect.
        threads is the most that a step may use. setup is the game's own options.
        """
        super().__init__()
        config: dict[str, Any] = {"seats": [0], "frameSkip": 1, "setup": None}
        if task is not None:
            config = self._ask("arena_batch_starter", library.text(game), library.text(task))
        given = {
            "game": game,
            "matches": matches,
            "house": house or None,
            "picks": [picks] if isinstance(picks, str) else list(picks),
            "rotate": rotate,
            "frameSkip": frame_skip,
            "observation": observation,
            "actionSet": action_set,
            "reward": reward,
            "autoReset": auto_reset,
            "openings": openings,
            "latency": latency,
            "threads": threads,
            "setup": {**(config["setup"] or {}), **(setup or {})},
        }
        config |= {name: value for name, value in given.items() if value is not None}
        if seats is not None:
            config["seats"] = None if isinstance(seats, str) and seats == "all" else list(seats)
        self._open(config)

    def _open(self, config: dict[str, Any]) -> None:
        opened = self._ask("arena_batch_open", json.dumps(config, default=operator.index).encode())
        self.spec = Spec.read(opened["spec"])
        self._config = config
        self.matches = int(config["matches"])
        self.tick_rate: int = opened["tickRate"]
        self.frame_skip = int(config["frameSkip"])
        self.seats: tuple[int, ...] = tuple(opened["seats"])
        rows = (self.matches, len(self.seats))
        self.observations = self.spec.zeros(*rows)
        self.rewards = np.zeros(rows, np.float32)  # summed over the step
        self.outcomes = np.zeros(rows, np.int8)  # +1 for a win and -1 for a loss, where the match is done
        self.dones = np.zeros(self.matches, np.bool_)
        # The library writes to these, whatever becomes of the attributes above.
        self._arrays: tuple[NDArray[Any], ...] = (self.observations, self.rewards, self.outcomes, self.dones)
        self._buffers = (ctypes.c_void_p * len(self._arrays))(*(array.ctypes.data for array in self._arrays))
        self._actions = np.zeros(rows, np.int64)
        self._actions_address = self._actions.ctypes.data
        self._picture_shape = [0, 0]

    def __getstate__(self) -> tuple[dict[str, Any], bytes, tuple[NDArray[Any], ...]]:
        return self._config, self._ask_text("arena_encode"), self._arrays

    def __setstate__(self, state: tuple[dict[str, Any], bytes, tuple[NDArray[Any], ...]]) -> None:
        config, matches, arrays = state
        super().__init__()
        self._open(config)
        self._call("arena_batch_resume", matches, self._buffers)
        for own, saved in zip(self._arrays, arrays, strict=True):
            own[:] = saved

    def reset(self, seed: int = 0) -> Observation:
        """Start every match. Match i gets seed + i, and each later match in its place `matches` more."""
        self._call("arena_batch_reset", operator.index(seed), self._buffers)
        return self.observations

    def restart(self, match: int, seed: int) -> Observation:
        """Start a new match in one place."""
        self._call("arena_batch_restart", operator.index(match), operator.index(seed), self._buffers)
        return self.observations

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_]]:
        """Hold an action for each seat through frame_skip ticks. Return observations, rewards and dones.

        Where a match is done, the observation is already its successor's. Without auto_reset it is the
        last one, and the match stays as it is.
        """
        chosen = np.asarray(actions)
        if chosen.ndim == 1 and chosen.size == self._actions.size and 1 in self._actions.shape:
            chosen = chosen.reshape(self._actions.shape)
        if chosen.shape != self._actions.shape or chosen.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be integers of shape {self._actions.shape}, not {chosen.dtype} {chosen.shape}"
            )
        self._actions[:] = chosen
        self._call("arena_batch_step", self._actions_address, self._buffers)
        return self.observations, self.rewards, self.dones

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions each seat can take now, as (matches, seats, actions). The others do nothing."""
        legal = np.zeros((*self._actions.shape, len(self.spec.actions)), np.bool_)
        self._call("arena_batch_legal", legal.ctypes.data)
        return legal

    def result(self, match: int = 0) -> dict[str, Any] | None:
        """The result of the last match to end in a place, with every seat's statistics."""
        result: dict[str, Any] | None = self._ask("arena_batch_result", operator.index(match))
        return result

    def render(self, match: int = 0) -> NDArray[np.uint8]:
        """Draw a match with all that its seats cannot see, as (height, width, RGB)."""
        while True:
            pixels = np.zeros((*self._picture_shape, 4), np.uint8)
            shape = self._ask("arena_batch_render", operator.index(match), pixels.ctypes.data, pixels.size)
            if shape == self._picture_shape:
                # Most video players need even sides.
                return np.pad(pixels[..., :3], [(0, shape[0] % 2), (0, shape[1] % 2), (0, 0)])
            self._picture_shape = shape

    def save(self, match: int = 0) -> State:
        """Copy a match, with all that its seats cannot see."""
        state = State()
        self._call("arena_batch_save", operator.index(match), state._handle)
        return state

    def restore(self, state: State, match: int | None = None) -> Observation:
        """Put a copy of a state in the place of one match, or of all. House bots start afresh from there."""
        for place in range(self.matches) if match is None else [operator.index(match)]:
            self._call("arena_batch_restore", place, state._handle, self._buffers)
        return self.observations
