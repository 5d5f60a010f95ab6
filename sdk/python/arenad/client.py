"""What the three games' clients have in common."""

import abc
import argparse
import contextlib
import ctypes
import operator
import sys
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
_Client = TypeVar("_Client", bound="Client")


class Client(Native, abc.ABC):
    """A seat on an arena, at a private table or in a duel.

    Iterating over it gives an observation every frame_skip ticks, the same as a Batch's. What was last
    chosen is held, and every tick is answered with it. A policy that falls behind gets the newest
    observation, and misses no event.
    """

    def __init__(self, game: str, observation: str, frame_skip: int, action_set: str = "") -> None:
        if frame_skip < 1:
            raise ValueError(f"the frame skip must be 1 or more, not {frame_skip}")
        super().__init__()
        names = map(library.text, (game, observation, action_set))
        self.spec = Spec.read(self._ask("arena_client_open_with", *names))
        self.frame_skip = frame_skip
        self._resources = contextlib.ExitStack()
        self._message = ctypes.create_string_buffer(_REPLY_BYTES)
        self._is_program = False
        self._tick = 0
        self._owes_answer = False

    def __iter__(self) -> Iterator[Observation]:
        while True:
            if self._owes_answer:
                self._answer()
            ticks = self._await_ticks()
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

    @abc.abstractmethod
    def _await_ticks(self) -> int:
        """Wait for a tick and bring the library up to the newest. Return how many came, or 0 at the end."""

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


def start_program(parser: argparse.ArgumentParser, connect: Callable[..., _Client]) -> _Client:
    """Connect as a command line says. Trouble with the connection then ends the program with one line."""
    try:
        client = connect(**vars(parser.parse_args()))
    except (OSError, SDKError) as error:
        sys.exit(describe(error))
    client._is_program = True
    return client
