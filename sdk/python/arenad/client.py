"""What the three games' clients have in common."""

import abc
import argparse
import contextlib
import ctypes
import operator
import sys
import time
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import TypeVar

import numpy as np
from _arenad_core import library, reconnect
from _arenad_core.errors import SDKError, describe
from _arenad_core.reconnect import Disconnected, Lost, Unreachable
from numpy.typing import NDArray

from .native import Action, Native, Observation, Policy, Spec

_REPLY_BYTES = 256
_INTERRUPTED = 130
_Client = TypeVar("_Client", bound="Client")


class Client(Native, abc.ABC):
    """A seat on an arena, at a private table or in a duel.

    Iterating over it gives an observation every frame_skip ticks, the same as a Batch's. What was last
    chosen is held, and every tick is answered with it. A policy that falls behind gets the newest
    observation, and misses no event.
    """

    # Seconds for which it tries to come back to an arena that has gone; 0 for not at all.
    patience = reconnect.PATIENCE_SECONDS
    tick_rate: int  # on the ladder

    def __init__(
        self, game: str, observation: str, frame_skip: int, action_set: str = "", matches: int | None = 1
    ) -> None:
        reconnect.check_matches(matches)
        if frame_skip < 1:
            raise ValueError(f"the frame skip must be 1 or more, not {frame_skip}")
        super().__init__()
        self._names = [library.text(name) for name in (game, observation, action_set)]
        self.spec = Spec.read(self._ask("arena_client_open_with", *self._names))
        self.played = 0  # matches that have ended
        self._matches = matches
        self._backoff = reconnect.Backoff()
        self._is_connected = False
        self.frame_skip = frame_skip
        self._resources = contextlib.ExitStack()  # of one connection
        self._message = ctypes.create_string_buffer(_REPLY_BYTES)
        self._is_program = False
        self._tick = 0
        self._owes_answer = False
        self._asked: tuple[float, int] | None = None  # the time and tick at which thinking began

    def __iter__(self) -> Iterator[Observation]:
        while True:
            if self._owes_answer:
                self._keep_pace()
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

    @property
    def thinking(self) -> bool:
        """Whether the bot waits for an answer from another thread. A duel then runs at the ladder's pace.

        Set it when you ask. Whatever acts or speaks clears it.
        """
        return self._asked is not None

    @thinking.setter
    def thinking(self, value: bool) -> None:
        self._asked = (self._asked or (time.monotonic(), self._tick)) if value else None

    def act(self, action: Action | str) -> None:
        """Choose one of spec.actions, by index, by name or by its factors."""
        self.thinking = False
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

    def _keep_pace(self) -> None:
        if self._asked:
            since, tick = self._asked
            # A tick of slack, so that an arena's own clock never finds the answer late.
            due = since + (self._tick - tick - 1) / self.tick_rate
            time.sleep(min(max(due - time.monotonic(), 0), 1 / self.tick_rate))

    def _start_match(self) -> None:
        self._tick = 0
        if self._asked:  # the answer is still to come
            self._asked = time.monotonic(), 0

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
                self._is_connected = False
                self._resources.close()
                self._backoff.pause_after(error, self.patience)
        return 0

    def _open(self) -> None:
        self._resources.close()
        self._call("arena_client_open_with", *self._names)  # forgets the last match
        self._start_match()
        self._connect()
        self._is_connected = True

    def _hang_up(self) -> None:
        """For a game whose connection ends with its match."""
        self._backoff.note_reached()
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


def start_program(parser: argparse.ArgumentParser, connect: Callable[..., _Client]) -> _Client:
    """Connect as a command line says. Trouble with the connection then ends the program with one line."""
    try:
        client = connect(**vars(parser.parse_args()))
    except (OSError, SDKError) as error:
        sys.exit(describe(error))
    client._is_program = True
    return client
