"""Playing in this process, as fast as the bots can."""

import ctypes
import json
from collections.abc import Mapping, Sequence
from typing import Any

from _arenad_core import library
from _arenad_core.errors import SDKError

from . import native
from .abi import Scope
from .action import Action, NativeAction
from .handle import Handle
from .observation import Observation


class Gym(Handle):
    """A match that ticks when it is told to. Its seats have the same limits and knowledge as an Agent."""

    def __init__(self) -> None:
        functions = native.load()
        super().__init__(functions.bs_gym_create(), functions.bs_gym_destroy)
        self.seats = 0

    def reset(
        self, seed: int = 0, house: Mapping[int, str] | None = None, **setup: object
    ) -> list[Observation]:
        """Start a match, and return an observation for each seat.

        setup is the options of `arenad gym botstrikes`, such as players=2. house gives seats to house
        bots, such as {1: "easy"}. With teams, the even seats play the odd ones.
        """
        house = house or {}
        levels = ",".join(house.get(seat, "") for seat in range(max(house, default=0) + 1))
        self.seats = self._call("bs_gym_reset", seed, json.dumps(setup).encode(), library.text(levels))
        return self._observe()[0]

    def step(self, actions: Sequence[Action]) -> tuple[list[Observation], list[float], bool]:
        """Run one tick with an action for each seat. Return observations, rewards and whether it is over."""
        if self.seats and len(actions) != self.seats:
            raise SDKError(f"the table has {self.seats} seats, and there are {len(actions)} actions")
        done = self._call("bs_gym_step", (NativeAction * len(actions))(*map(NativeAction.of, actions)))
        return *self._observe(), bool(done)

    def say(self, seat: int, text: str, scope: Scope = Scope.TEAM) -> None:
        """Send a line of chat from a seat, to be heard after the next step."""
        self._call("bs_gym_say", seat, scope, library.text(text))

    def result(self) -> dict[str, Any]:
        """Describe the match so far."""
        encoded = self._library.bs_gym_result(self._handle)
        if encoded is None:
            raise SDKError(self._error())
        return dict(json.loads(encoded))

    def _observe(self) -> tuple[list[Observation], list[float]]:
        observations, rewards = (Observation * self.seats)(), (ctypes.c_float * self.seats)()
        self._call("bs_gym_observe", observations, rewards)
        return list(observations), list(rewards)
