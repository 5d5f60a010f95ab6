"""The C library's BotStrikes functions."""

import ctypes
import functools

from _arenad_core import library

_HANDLE, _INT, _TEXT, _POINTER = ctypes.c_uint64, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p

# The result of each function, and then its arguments.
_SIGNATURES = {
    "bs_agent_create": (_HANDLE, _TEXT),
    "bs_agent_connect": (_INT, _HANDLE, _TEXT, ctypes.c_size_t),
    "bs_agent_observe": (_INT, _HANDLE, _INT, _POINTER),
    "bs_agent_act": (_INT, _HANDLE, _POINTER),
    "bs_agent_say": (_INT, _HANDLE, ctypes.c_uint8, _TEXT),
    "bs_agent_destroy": (None, _HANDLE),
    "arena_agent_ending": (_INT, _HANDLE),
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


@functools.cache
def load() -> ctypes.CDLL:
    return library.declare(library.load(), _SIGNATURES)
