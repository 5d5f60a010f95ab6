"""Finds and loads the C library, which holds all of the SDK's logic."""

import ctypes
import functools
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import SDKError
from .version import API_VERSION

VARIABLE = "BOTSTRIKES_AGENT_LIB"
NAME = "libbotstrikes_agent" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")

_SIGNATURES = {"bs_error": (ctypes.c_char_p, ctypes.c_uint64)}


def _locate() -> Path:
    """The variable's file, or one in the botstrikes package, or else the one in a checkout's build/."""
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).absolute()
    package = Path(__file__).absolute().parents[1] / "botstrikes"
    if (package / NAME).exists() or package.parts[-3:-1] != ("sdk", "python"):
        return package / NAME
    return package.parents[2] / "build" / NAME


class _Process:
    """Go's threads do not survive a fork, so a child's first wait for one of them would last for ever."""

    forked = False

    @classmethod
    def note_fork(cls) -> None:
        cls.forked = _load.cache_info().currsize > 0


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_Process.note_fork)


def is_usable() -> bool:
    return not _Process.forked


def load() -> ctypes.CDLL:
    if _Process.forked:
        raise SDKError("forked")
    return _load()


@functools.cache
def _load() -> ctypes.CDLL:
    path = _locate()
    remedy = (
        f"In arenad's folder, run `go build -buildmode=c-shared -o build/{NAME} ./sdk/c`,"
        f" and set {VARIABLE} to that file."
    )
    try:
        library = ctypes.CDLL(str(path))
        version = library.bs_api_version()
    except (OSError, AttributeError) as error:
        raise SDKError(f"cannot load arenad's library ({error}). {remedy}") from None
    if version != API_VERSION:
        raise SDKError(f"{path} has API version {version}, and this package {API_VERSION}. {remedy}")
    return declare(library, _SIGNATURES)


def declare(library: ctypes.CDLL, signatures: Mapping[str, Sequence[Any]]) -> ctypes.CDLL:
    """Give functions their types: the result, and then the arguments."""
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def text(value: str) -> bytes:
    """Encode an argument, which C would cut short at a zero."""
    if "\0" in value:
        raise SDKError("text cannot hold a zero character")
    return value.encode()
