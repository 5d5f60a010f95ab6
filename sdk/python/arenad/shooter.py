"""BotStrikes, for a trained policy. The botstrikes package has the whole of the game's state and keys."""

import argparse
import functools
from pathlib import Path

import botstrikes
from _arenad_core.errors import TEXTS

from .client import Client, Disconnected, start_program


class BotStrikesClient(Client):
    """Plays one match."""

    def __init__(
        self, token: bytes | str, *, observation: str = "", action_set: str = "", frame_skip: int = 1
    ) -> None:
        """token is an invitation, raw or in base64."""
        super().__init__("botstrikes", observation, frame_skip, action_set)
        self.agent = self._resources.enter_context(botstrikes.Agent())  # for chat and the map
        self.agent.connect(token)
        self.state = botstrikes.Observation()  # the latest, whole

    @classmethod
    def from_command_line(
        cls, frame_skip: int = 1, *, observation: str = "", action_set: str = ""
    ) -> "BotStrikesClient":
        """Connect as the program's arguments say. Under `arenad duel`, give it {token}."""
        parser = argparse.ArgumentParser(description="Play BotStrikes.")
        parser.add_argument("token", type=Path, help=TEXTS["token"])
        connect = functools.partial(
            cls, observation=observation, action_set=action_set, frame_skip=frame_skip
        )
        return start_program(parser, lambda token: connect(token.read_bytes()))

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
