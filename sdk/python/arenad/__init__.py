"""Train bots on arenad's own engines, and play them on its ladder.

A Batch and a client give the same observations and take the same actions. The Gymnasium and
PettingZoo environments are in arenad.env, which needs gymnasium, and Stable-Baselines3's
is in arenad.sb3.
"""

from _arenad_core.errors import SDKError
from _arenad_core.reconnect import Disconnected

from .batch import Batch, State
from .client import Client
from .crewrift import CrewriftClient
from .fighter import FighterClient
from .learner import Batched
from .native import Observation, Policy, Spec
from .shooter import BotStrikesClient

__all__ = [
    "Batch",
    "Batched",
    "BotStrikesClient",
    "Client",
    "CrewriftClient",
    "Disconnected",
    "FighterClient",
    "Observation",
    "Policy",
    "SDKError",
    "Spec",
    "State",
]
