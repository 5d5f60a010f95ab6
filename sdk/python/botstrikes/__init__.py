"""Write BotStrikes bots: play on a server with Agent and run, or in this process with Gym."""

from _arenad_core.errors import Closed, SDKError

from .abi import (
    NO_SEAT,
    TICK_RATE,
    BombState,
    EventType,
    Key,
    Motion,
    Phase,
    Progress,
    Scope,
    Site,
    Vec,
    Weapon,
    Zone,
)
from .action import Action
from .agent import Agent, Policy, run
from .arena import Invitations
from .gym import Gym
from .observation import ChatLine, Observation

__all__ = [
    "NO_SEAT",
    "TICK_RATE",
    "Action",
    "Agent",
    "BombState",
    "ChatLine",
    "Closed",
    "EventType",
    "Gym",
    "Invitations",
    "Key",
    "Motion",
    "Observation",
    "Phase",
    "Policy",
    "Progress",
    "SDKError",
    "Scope",
    "Site",
    "Vec",
    "Weapon",
    "Zone",
    "run",
]
