"""The base of the structs that are shared with the C library."""

import ctypes
from collections.abc import Iterator
from typing import Any


class Record(ctypes.Structure):
    """A struct that prints its fields, and unpacks like a tuple: `x, y, z = position`."""

    def __iter__(self) -> Iterator[Any]:
        for field in self._fields_:
            value = getattr(self, field[0])
            yield list(value) if isinstance(value, ctypes.Array) else value

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        fields = (f"{field[0]}={value!r}" for field, value in zip(self._fields_, self, strict=True))
        return f"{type(self).__name__}({', '.join(fields)})"
