"""Playing on a server."""

import ctypes
import math
import os
import time
from collections.abc import Iterable
from typing import Protocol

from _arenad_core import library
from _arenad_core.errors import Closed

from . import native
from .abi import Scope
from .action import Action, NativeAction
from .handle import Handle
from .observation import Observation

_SIGNAL_CHECK_SECONDS = 0.05  # Python handles Ctrl-C only between calls into the library
_TURN_SECONDS = 0.001  # how long one of several agents is waited for


class Agent(Handle):
    """One bot's connection. It stays connected however long the bot thinks."""

    def __init__(self, map_path: str | os.PathLike[str] | None = None) -> None:
        """map_path is a .bsm file or a built-in name, which must be the server's. None fetches it."""
        functions = native.load()
        name = None if map_path is None else os.fsencode(map_path)
        super().__init__(functions.bs_agent_create(name), functions.bs_agent_destroy)

    def connect(self, token: bytes | str) -> None:
        """Join with an invitation, raw or in base64. Call it again with a new one to resume the seat."""
        data = token.encode() if isinstance(token, str) else bytes(token)
        self._call("bs_agent_connect", data, len(data))

    def observe(self, timeout: float = math.inf) -> Observation | None:
        """Wait up to timeout seconds for the next observation. Raises Closed when the match is over."""
        observation, deadline = Observation(), time.monotonic() + timeout
        while True:
            wait_ms = math.ceil(1000 * max(0.0, min(timeout, _SIGNAL_CHECK_SECONDS)))
            if self._call("bs_agent_observe", wait_ms, ctypes.byref(observation)):
                return observation
            if (timeout := deadline - time.monotonic()) <= 0:
                return None

    def act(self, action: Action) -> None:
        """Answer the latest observation. Only the first answer to each is sent."""
        self._call("bs_agent_act", ctypes.byref(NativeAction.of(action)))

    def say(self, text: str, scope: Scope = Scope.TEAM) -> None:
        """Send 1 to 120 bytes of chat. The server lets three through at once, and then one a second."""
        self._call("bs_agent_say", scope, library.text(text))


class Policy(Protocol):
    def act(self, observation: Observation, /) -> Action: ...


def run(players: Iterable[tuple[Agent, Policy]], seconds: float | None = None) -> None:
    """Let each policy play its agent, until every match is over or the time is up."""
    playing = list(players)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    idle = False
    while playing and (left := deadline - time.monotonic()) > 0:
        # Only the first is waited for, and only when a whole turn has brought nothing.
        wait = left if len(playing) == 1 else _TURN_SECONDS * idle
        idle = True
        for agent, policy in playing:
            try:
                observation = agent.observe(wait)
            except Closed:
                playing = [player for player in playing if player[0] is not agent]
                continue
            finally:
                wait = 0
            if observation is not None:
                idle = False
                agent.act(policy.act(observation))
