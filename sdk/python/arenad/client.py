"""What the three games' clients have in common."""

import abc
import argparse
import contextlib
import ctypes
import logging
import operator
import random
import sys
import time
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import TypeVar

import numpy as np
from _arenad_core import library
from _arenad_core.errors import SDKError, describe
from numpy.typing import NDArray

from .native import Action, Native, Observation, Policy, Spec

_REPLY_BYTES = 256
_INTERRUPTED = 130
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 5.0
_log = logging.getLogger("arenad")
_Client = TypeVar("_Client", bound="Client")


class Client(Native, abc.ABC):
    """A seat on an arena, at a private table or in a duel.

    Iterating over it gives an observation every frame_skip ticks, the same as a Batch's. What was last
    chosen is held, and every tick is answered with it. A policy that falls behind gets the newest
    observation, and misses no event.
    """

    patience = 120.0  # seconds for which it tries to come back to an arena that has gone; 0 for not at all

    def __init__(
        self, game: str, observation: str, frame_skip: int, action_set: str = "", matches: int | None = 1
    ) -> None:
        if matches is not None and matches < 1:
            raise ValueError(f"matches must be 1 or more, or None for no end, not {matches}")
        if frame_skip < 1:
            raise ValueError(f"the frame skip must be 1 or more, not {frame_skip}")
        super().__init__()
        self._names = [library.text(name) for name in (game, observation, action_set)]
        self.spec = Spec.read(self._ask("arena_client_open_with", *self._names))
        self.played = 0  # matches that have ended
        self._matches = matches
        self._reached: float | None = None  # when the arena was last known to be there
        self._pause = _FIRST_PAUSE_SECONDS
        self._is_connected = False
        self.frame_skip = frame_skip
        self._resources = contextlib.ExitStack()  # of one connection
        self._message = ctypes.create_string_buffer(_REPLY_BYTES)
        self._is_program = False
        self._tick = 0
        self._owes_answer = False

    def __iter__(self) -> Iterator[Observation]:
        while True:
            if self._owes_answer:
                self._answer()
            ticks = self._await_ticks_patiently()
            self._owes_answer = ticks > 0
            if not self._owes_answer:
                return
            self._tick += ticks
            if self._tick % self.frame_skip < ticks:  # it has reached or passed a multiple
                observation = self.spec.zeros()
                self._call("arena_client_observe", observation.ctypes.data)
                yield observation

    def act(self, action: Action | str) -> None:
        """Choose one of spec.actions, by index, by name or by its factors."""
        if isinstance(action, str):
            if action not in self.spec.actions:
                raise SDKError(f"there is no action {action!r}; choose from {', '.join(self.spec.actions)}")
            action = self.spec.actions.index(action)
        self._call("arena_client_choose", operator.index(self.spec.action_index(np.asarray(action))))

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions can be taken at the latest observation. The others do nothing."""
        legal = np.zeros(len(self.spec.actions), np.bool_)
        self._call("arena_client_legal", legal.ctypes.data)
        return legal

    def play(self, policy: Policy) -> None:
        """Let a policy choose every action, until there is no more to play."""
        for observation in self:
            self.act(policy(observation))

    def close(self) -> None:
        self._resources.close()
        super().close()

    def __exit__(  # type: ignore[override]
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
        if self._is_program and isinstance(error, KeyboardInterrupt):
            sys.exit(_INTERRUPTED)
        if self._is_program and isinstance(error, Disconnected):
            sys.exit(describe(error))

    def _connect_again(self) -> None:
        try:
            self._open()
        except OSError as error:
            raise Unreachable(str(error)) from None

    def _await_ticks_patiently(self) -> int:
        """Go on to the next match, or the next connection, as need be. Return 0 after the last match."""
        while self._matches is None or self.played < self._matches:
            try:
                if not self._is_connected:
                    self._connect_again()
                if ticks := self._await_ticks():
                    return ticks
                self.played += 1
            except (Lost, Unreachable) as error:
                self._pause_after(error)
        return 0

    def _open(self) -> None:
        self._resources.close()
        self._call("arena_client_open_with", *self._names)  # forgets the last match
        self._tick = 0
        self._connect()
        self._is_connected = True

    def _pause_after(self, error: "Lost | Unreachable") -> None:
        """Raise the error if there is no hope. An arena that was never reached has a wrong address."""
        if isinstance(error, Lost):
            self._note_reached()
        if self._reached is None or time.monotonic() >= self._reached + self.patience:
            raise error
        if isinstance(error, Lost):
            _log.warning("%s; reconnecting", error)
        self._is_connected = False
        self._resources.close()
        time.sleep(self._pause * random.SystemRandom().uniform(1, 2))  # a crowd must not come back at once
        self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)

    def _note_reached(self) -> None:
        self._reached = time.monotonic()
        self._pause = _FIRST_PAUSE_SECONDS

    def _hang_up(self) -> None:
        """For a game whose connection ends with its match."""
        self._note_reached()
        self._is_connected = False

    @abc.abstractmethod
    def _connect(self) -> None:
        """Connect, and leave what must be closed with _resources."""

    @abc.abstractmethod
    def _await_ticks(self) -> int:
        """Wait for a tick and bring the library up to the newest.

        Return how many came, or 0 at the end of a match.
        """

    @abc.abstractmethod
    def _answer(self) -> None:
        """Answer the latest tick. A lost connection is left for _await_ticks to report."""

    def _hear(self, message: bytes) -> None:
        self._call("arena_client_hear", message, len(message))

    def _reply(self) -> bytes:
        size = self._call("arena_client_reply", self._message, _REPLY_BYTES)
        return self._message.raw[:size]


class Disconnected(SDKError):
    """The server refused the bot, or the connection was lost."""


class Lost(Disconnected):
    """The connection broke, or the server is stopping."""


class Unreachable(Disconnected):
    """No connection could be made."""


def add_matches_argument(parser: argparse.ArgumentParser, default: int | None) -> None:
    def count(text: str) -> int | None:
        if int(text) < 0:
            raise ValueError(text)
        return int(text) or None

    usage = f"how many to play; 0 for no end ({default or 0})"
    parser.add_argument("--matches", type=count, default=default, help=usage)


def start_program(parser: argparse.ArgumentParser, connect: Callable[..., _Client]) -> _Client:
    """Connect as a command line says. Trouble with the connection then ends the program with one line."""
    try:
        client = connect(**vars(parser.parse_args()))
    except (OSError, SDKError) as error:
        sys.exit(describe(error))
    client._is_program = True
    return client
