"""Helpers for a bot's command line. They pass a language around, and today that is always English."""

import argparse
import math
import sys
from collections.abc import Sequence

from _arenad_core.errors import TEXTS, SDKError, describe

__all__ = ["SDKError", "diagnostic", "message", "parser_for", "valid_duration"]


def parser_for(argv: Sequence[str] | None, name: str) -> tuple[argparse.ArgumentParser, str, list[str]]:
    """Return an empty parser for a program, the language, and the arguments to parse."""
    return argparse.ArgumentParser(prog=name), "en", list(sys.argv[1:] if argv is None else argv)


def message(language: str, key: str, **values: object) -> str:
    """Return one of the fixed texts, filled in. An unknown key is returned as it is."""
    return TEXTS[key].format(**values) if key in TEXTS else key


def diagnostic(language: str, error: BaseException) -> str:
    """Describe an error in one line."""
    return describe(error)


def valid_duration(seconds: float) -> float:
    """Return seconds, or raise ValueError unless it is finite and above 0."""
    if not 0 < seconds < math.inf:
        raise ValueError(TEXTS["duration"])
    return seconds
