"""BotStrikes, for a trained policy. The botstrikes package has the whole of the game's state and keys."""

import argparse
import os

import botstrikes

from .client import Client, start_program


class BotStrikesClient(Client):
    """Plays one match with an invitation, or any number with an arena's address."""

    tick_rate = botstrikes.TICK_RATE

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
        self._invitations = botstrikes.Invitations(token, identity, matches)
        self._open()

    @classmethod
    def from_command_line(
        cls, frame_skip: int = 1, *, observation: str = "", action_set: str = ""
    ) -> "BotStrikesClient":
        """Connect as the program's arguments say. Under `arenad duel`, give it {token}."""
        parser = argparse.ArgumentParser(description="Play BotStrikes.")
        botstrikes.Invitations.add_arguments(parser)

        def connect(token: str, identity: str | None, matches: int | None) -> "BotStrikesClient":
            return cls(
                botstrikes.Invitations.from_arguments(token, identity, matches).token,
                identity=identity,
                observation=observation,
                action_set=action_set,
                frame_skip=frame_skip,
                matches=matches,
            )

        return start_program(parser, connect)

    def _connect(self) -> None:
        self.agent = self._resources.enter_context(botstrikes.Agent())  # for chat and the map
        self.state = botstrikes.Observation()  # the latest, whole
        self._invitations.connect(self.agent)

    def _await_ticks(self) -> int:
        state = self._invitations.observe(self.agent)
        if state is None:
            self._hang_up()
            return 0
        self.state = state
        self._call("arena_client_hear_agent", self.agent._handle)
        return 1  # the agent has passed over any others

    def _answer(self) -> None:
        self._call("arena_client_reply_agent", self.agent._handle)
