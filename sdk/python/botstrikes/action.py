"""What a bot does."""

import ctypes
import dataclasses
from typing import Any


@dataclasses.dataclass(slots=True)
class Action:
    """Keys to hold and a view to turn to. The server decides what comes of them."""

    forward: float = 0.0  # forward above 0.25, back below -0.25
    right: float = 0.0  # right above 0.25, left below -0.25
    yaw: float = 0.0  # degrees; 0 faces +x and 90 faces +z
    pitch: float = 0.0  # degrees; up is positive
    jump: bool = False
    crouch: bool = False
    walk: bool = False
    fire: bool = False
    reload: bool = False
    use: bool = False  # plant or defuse
    weapon: int = 0  # a Weapon; 0 keeps the current one


class NativeAction(ctypes.Structure):
    """The library's bs_action."""

    _fields_ = [
        (field.name, ctypes.c_float if field.type is float else ctypes.c_int32)
        for field in dataclasses.fields(Action)
    ]

    @classmethod
    def of(cls, action: Action) -> "NativeAction":
        if not isinstance(action, Action):
            raise TypeError(f"expected an Action, not {type(action).__name__}")
        return cls(*(kind(getattr(action, name)) for name, kind in _KINDS))

    def plain(self) -> Action:
        return Action(*(kind(getattr(self, name)) for name, kind in _KINDS))


_KINDS: list[tuple[str, Any]] = [(field.name, type(field.default)) for field in dataclasses.fields(Action)]
