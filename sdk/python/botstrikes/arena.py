"""Playing match after match on an arena."""

import argparse
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from _arenad_core import reconnect, ssh
from _arenad_core.errors import TEXTS, Closed, SDKError
from _arenad_core.reconnect import Disconnected, Lost, Unreachable

from . import native
from .agent import Agent, Policy
from .observation import Observation

_LOST, _REPLACED = 1, 2  # from arena_agent_ending
_Policy = TypeVar("_Policy", bound=Policy)


class Invitations:
    """Where a bot's seats come from: one invitation, or an arena that is asked for each."""

    def __init__(
        self, token: bytes | str, identity: str | os.PathLike[str] | None = None, matches: int | None = 1
    ) -> None:
        """token is an invitation, raw or in base64. With identity, the bot's private key file, it is
        instead the address that ssh takes. matches is None for no end.
        """
        reconnect.check_matches(matches)
        if identity is None and matches != 1:
            raise SDKError("an invitation is for one match: give the arena's ssh address and --identity")
        self.token = token
        self.identity = identity
        self.matches = matches

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("token", help=TEXTS["token"] + "; or with -i, ssh://NAME@HOST:PORT")
        parser.add_argument("-i", "--identity", help="the bot's private key file")
        reconnect.add_matches_argument(parser, 1)

    @classmethod
    def from_arguments(cls, token: str, identity: str | None, matches: int | None) -> "Invitations":
        """Take what add_arguments has parsed, where an invitation is a file."""
        return cls(token if identity else Path(token).read_bytes(), identity, matches)

    def connect(self, agent: Agent) -> None:
        token = self.token if self.identity is None else self._ask()
        try:
            agent.connect(token)
        except SDKError as error:
            raise Unreachable(str(error)) from None

    def observe(self, agent: Agent) -> Observation | None:
        """The next observation, or None after the match. Raises Lost if another invitation may help."""
        try:
            return agent.observe()
        except SDKError as error:
            ending = native.load().arena_agent_ending(agent._handle) if self.identity else 0
            if ending == _LOST:
                raise Lost(str(error)) from None
            if ending == _REPLACED or not isinstance(error, Closed):
                raise Disconnected(str(error)) from None
            return None

    def play(self, make_policy: Callable[[Agent], _Policy]) -> Iterator[_Policy]:
        """Play the matches, with a new policy for each connection. Yield the policy as each match ends."""
        backoff = reconnect.Backoff()
        played = 0
        while self.matches is None or played < self.matches:
            try:
                policy = self._play_once(make_policy)
            except (Lost, Unreachable) as error:
                backoff.pause_after(error, reconnect.PATIENCE_SECONDS)
                continue
            backoff.note_reached()
            played += 1
            yield policy

    def _play_once(self, make_policy: Callable[[Agent], _Policy]) -> _Policy:
        with Agent() as agent:
            self.connect(agent)
            policy = make_policy(agent)
            while (observation := self.observe(agent)) is not None:
                agent.act(policy.act(observation))
            return policy

    def _ask(self) -> bytes:
        command = ssh.command(os.fsdecode(self.token), self.identity, "invite", "botstrikes")
        asked = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if asked.returncode != 0:
            why = "no invitation: " + asked.stderr.decode(errors="replace").strip()
            raise (Unreachable if asked.returncode == ssh.FAILED else Disconnected)(why)
        return asked.stdout
