"""What a bot knows."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import abi
from .action import Action

Point = abi.Vec | Iterable[float]


class ChatLine(NamedTuple):
    sender: int  # a seat
    scope: abi.Scope
    text: str


class Observation(abi.Observation):
    """One moment of the match, which is the bot's to keep.

    Each array is valid up to its count. The own position, velocity and view are predicted. Events,
    tracers, gunshots and chat hold what is new since the last observation.
    """

    def messages(self) -> list[ChatLine]:
        """The chat that is new."""
        lines = self.chat[: self.chat_count]
        return [ChatLine(line.sender, abi.Scope(line.scope), line.text.decode()) for line in lines]

    def new_events(self) -> Sequence[abi.Event]:
        """The shots, hurts, deaths and kills that are new."""
        return self.events[: self.event_count]

    def enemies(self) -> list[abi.Remote]:
        """The living enemies in sight."""
        in_sight = self.remotes[: self.remote_count]
        return [r for r in in_sight if r.alive and (not self.team or self.roster[r.seat].team != self.team)]

    def hold(self) -> Action:
        """The action that presses nothing and keeps the view."""
        return Action(yaw=self.yaw, pitch=self.pitch)

    def aim(self, target: Point) -> tuple[float, float]:
        """The yaw and pitch that look from the eye at a point."""
        x, y, z = (there - here for there, here in zip(target, self.eye, strict=True))
        return math.degrees(math.atan2(z, x)), math.degrees(math.atan2(y, math.hypot(x, z)))
