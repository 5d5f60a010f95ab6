"""Keeping a bot playing, from match to match and through an arena's restarts."""

import argparse
import logging
import random
import time

from .errors import SDKError

PATIENCE_SECONDS = 120.0

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 5.0
_log = logging.getLogger("arenad")


class Disconnected(SDKError):
    """The server refused the bot, or the connection was lost."""


class Lost(Disconnected):
    """The connection broke, or the server is stopping."""


class Unreachable(Disconnected):
    """No connection could be made."""


class Backoff:
    """The pauses between tries to reach an arena."""

    def __init__(self) -> None:
        self._reached: float | None = None  # when the arena was last known to be there
        self._pause = _FIRST_PAUSE_SECONDS

    def note_reached(self) -> None:
        self._reached = time.monotonic()
        self._pause = _FIRST_PAUSE_SECONDS

    def pause_after(self, error: Lost | Unreachable, patience: float) -> None:
        """Raise the error if there is no hope. An arena that was never reached has a wrong address."""
        if isinstance(error, Lost):
            self.note_reached()
        if self._reached is None or time.monotonic() >= self._reached + patience:
            raise error
        if isinstance(error, Lost):
            _log.warning("%s; reconnecting", error)
        time.sleep(self._pause * random.SystemRandom().uniform(1, 2))  # a crowd must not come back at once
        self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)


def check_matches(matches: int | None) -> None:
    if matches is not None and matches < 1:
        raise ValueError(f"matches must be 1 or more, or None for no end, not {matches}")


def add_matches_argument(parser: argparse.ArgumentParser, default: int | None) -> None:
    def count(text: str) -> int | None:
        if int(text) < 0:
            raise ValueError(text)
        return int(text) or None

    usage = f"how many to play; 0 for no end ({default or 0})"
    parser.add_argument("--matches", type=count, default=default, help=usage)
