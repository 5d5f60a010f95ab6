"""Finds and loads the C library, which holds all of the SDK's logic."""

import ctypes
import functools
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import abi
from .errors import SDKError

VARIABLE = "BOTSTRIKES_AGENT_LIB"
NAME = "libbotstrikes_agent" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")

_HANDLE, _INT, _TEXT, _POINTER = ctypes.c_uint64, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p

# The result of each function, and then its arguments.
_SIGNATURES = {
    "bs_error": (_TEXT, _HANDLE),
    "bs_agent_create": (_HANDLE, _TEXT),
    "bs_agent_connect": (_INT, _HANDLE, _TEXT, ctypes.c_size_t),
    "bs_agent_observe": (_INT, _HANDLE, _INT, _POINTER),
    "bs_agent_act": (_INT, _HANDLE, _POINTER),
    "bs_agent_say": (_INT, _HANDLE, ctypes.c_uint8, _TEXT),
    "bs_agent_destroy": (None, _HANDLE),
    "bs_gym_create": (_HANDLE,),
    "bs_gym_reset": (_INT, _HANDLE, ctypes.c_int64, _TEXT, _TEXT),
    "bs_gym_observe": (_INT, _HANDLE, _POINTER, _POINTER),
    "bs_gym_step": (_INT, _HANDLE, _POINTER),
    "bs_gym_say": (_INT, _HANDLE, _INT, ctypes.c_uint8, _TEXT),
    "bs_gym_result": (_TEXT, _HANDLE),
    "bs_gym_destroy": (None, _HANDLE),
    "bs_map_steer": (_INT, _HANDLE, _POINTER, _POINTER, _POINTER),
    "bs_map_path": (_INT, _HANDLE, _POINTER, _POINTER, _POINTER, ctypes.c_size_t),
    "bs_map_visible": (_INT, _HANDLE, _POINTER, _POINTER),
    "bs_map_point": (_INT, _HANDLE, _TEXT, _POINTER),
}


def _locate() -> Path:
    """The variable's file, or one beside the package, or else the one in a checkout's build folder."""
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).absolute()
    package = Path(__file__).absolute().parent
    if (package / NAME).exists() or package.parts[-3:-1] != ("sdk", "python"):
        return package / NAME
    return package.parents[2] / "build" / NAME


@functools.cache
def load() -> ctypes.CDLL:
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
    if version != abi.API_VERSION:
        raise SDKError(f"{path} has API version {version}, and this package {abi.API_VERSION}. {remedy}")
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
