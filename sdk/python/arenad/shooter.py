"""BotStrikes, for a trained policy. The botstrikes package has the whole of the game's state and keys."""

import argparse
import functools
import os
import subprocess
from pathlib import Path

import botstrikes
from _arenad_core.errors import TEXTS, SDKError

from . import native, ssh
from .client import Client, Disconnected, Lost, Unreachable, add_matches_argument, start_program

_LOST, _REPLACED = 1, 2  # from arena_agent_ending


class BotStrikesClient(Client):
    """Plays one match with an invitation, or any number with an arena's address."""

    def __init__(
        self,
        token: bytes | str,
        *,
        identity: str | os.PathLike[str] | None = None,
        observation: str = "",
        action_set: str = "",
        frame_skip: int = 1,
        matches: int | None = 1,
    ) -> None:
        """token is an invitation, raw or in base64. With identity, the bot's private key file, it is
        instead the address that ssh takes, and the client asks for its own. matches is None for no end.
        """
        super().__init__("botstrikes", observation, frame_skip, action_set, matches)
        if identity is None and matches != 1:
            raise SDKError("an invitation is for one match: give the arena's ssh address and --identity")
        self._token = token
        self._identity = identity
        self._open()

    @classmethod
    def from_command_line(
        cls, frame_skip: int = 1, *, observation: str = "", action_set: str = ""
    ) -> "BotStrikesClient":
        """Connect as the program's arguments say. Under `arenad duel`, give it {token}."""
        parser = argparse.ArgumentParser(description="Play BotStrikes.")
        parser.add_argument("token", help=TEXTS["token"] + "; or with -i, ssh://NAME@HOST:PORT")
        parser.add_argument("-i", "--identity", help="the bot's private key file")
        add_matches_argument(parser, 1)
        client = functools.partial(cls, observation=observation, action_set=action_set, frame_skip=frame_skip)

        def connect(token: str, identity: str | None, matches: int | None) -> "BotStrikesClient":
            return client(token if identity else Path(token).read_bytes(), identity=identity, matches=matches)

        return start_program(parser, connect)

    def _connect(self) -> None:
        token = self._token if self._identity is None else self._ask_for_invitation()
        self.agent = self._resources.enter_context(botstrikes.Agent())  # for chat and the map
        self.state = botstrikes.Observation()  # the latest, whole
        try:
            self.agent.connect(token)
        except SDKError as error:
            raise Unreachable(str(error)) from None

    def _ask_for_invitation(self) -> bytes:
        command = ssh.command(os.fsdecode(self._token), self._identity, "invite", "botstrikes")
        asked = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if asked.returncode != 0:
            why = "no invitation: " + asked.stderr.decode(errors="replace").strip()
            raise (Unreachable if asked.returncode == ssh.FAILED else Disconnected)(why)
        return asked.stdout

    def _await_ticks(self) -> int:
        try:
            self.state = self.agent.observe() or self.state
        except SDKError as error:
            # Only a client that can ask for invitations has a choice to make.
            ending = native.load().arena_agent_ending(self.agent._handle) if self._identity else 0
            if ending == _LOST:
                raise Lost(str(error)) from None
            if ending == _REPLACED or not isinstance(error, botstrikes.Closed):
                raise Disconnected(str(error)) from None
            self._hang_up()
            return 0
        self._call("arena_client_hear_agent", self.agent._handle)
        return 1  # the agent has passed over any others

    def _answer(self) -> None:
        self._call("arena_client_reply_agent", self.agent._handle)
