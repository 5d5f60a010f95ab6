"""BotStrikes, for a trained policy. The botstrikes package has the whole of the game's state and keys."""

import argparse
from pathlib import Path

import botstrikes
from _arenad_core.errors import TEXTS

from .client import Client, Disconnected, start_program


class BotStrikesClient(Client):
    """Plays one match."""

    def __init__(self, token: bytes | str, *, frame_skip: int = 1) -> None:
        """token is an invitation, raw or in base64."""
        super().__init__("botstrikes", "features", frame_skip)
        self.agent = self._resources.enter_context(botstrikes.Agent())  # for chat and the map
        self.agent.connect(token)
        self.state = botstrikes.Observation()  # the latest, whole

    @classmethod
    def from_command_line(cls, frame_skip: int = 1) -> "BotStrikesClient":
        """Connect as the program's arguments say. Under `arenad duel`, give it {token}."""
        parser = argparse.ArgumentParser(description="Play BotStrikes.")
        parser.add_argument("token", type=Path, help=TEXTS["token"])
        return start_program(parser, lambda token: cls(token.read_bytes(), frame_skip=frame_skip))

    def _await_ticks(self) -> int:
        try:
            self.state = self.agent.observe() or self.state
        except botstrikes.Closed:
            return 0
        except botstrikes.SDKError as error:
            raise Disconnected(str(error)) from None
        self._call("arena_client_hear_agent", self.agent._handle)
        return 1  # the agent has passed over any others

    def _answer(self) -> None:
        self._call("arena_client_reply_agent", self.agent._handle)
