"""The base of everything that has a handle into the library."""

import weakref
from collections.abc import Callable
from typing import TypeVar

from . import library
from .errors import Closed, SDKError

_CLOSED = -2
_Self = TypeVar("_Self", bound="Resource")


def _free(destroy: Callable[[int], None], handle: int) -> None:
    if library.is_usable():
        destroy(handle)


class Resource:
    """Something that the library holds. One thread at a time may use it."""

    def __init__(self, handle: int, destroy: Callable[[int], None]) -> None:
        self._library = library.load()
        self._handle = handle
        self._destroy = weakref.finalize(self, _free, destroy, handle)

    def close(self) -> None:
        """Disconnect, and free what the library holds. Closing twice does nothing."""
        self._destroy()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, function: str, *arguments: object) -> int:
        result: int = getattr(library.load(), function)(self._handle, *arguments)
        if result < 0:
            raise (Closed if result == _CLOSED else SDKError)(self._error())
        return result

    def _error(self) -> str:
        return str(self._library.bs_error(self._handle).decode(errors="replace"))
