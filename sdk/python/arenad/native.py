"""The C library's training functions."""

import ctypes
import dataclasses
import functools
import json
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint8, c_uint64, c_void_p
from typing import Any, SupportsIndex

import numpy as np
from _arenad_core import library
from _arenad_core.resource import Resource
from numpy.typing import ArrayLike, NDArray

Observation = NDArray[Any]
Action = SupportsIndex | NDArray[Any]  # an index, or a choice for each of Spec.factors
Policy = Callable[[Observation], Action]

# The result of each function, and then its arguments.
_SIGNATURES = {
    "arena_create": (c_uint64,),
    "arena_destroy": (None, c_uint64),
    "arena_text": (c_char_p, c_uint64),
    "arena_batch_open": (c_int, c_uint64, c_char_p),
    "arena_batch_starter": (c_int, c_uint64, c_char_p, c_char_p),
    "arena_batch_legal": (c_int, c_uint64, c_void_p),
    "arena_batch_reset": (c_int, c_uint64, c_int64, c_void_p),
    "arena_batch_step": (c_int, c_uint64, c_void_p, c_void_p),
    "arena_batch_result": (c_int, c_uint64, c_int),
    "arena_batch_save": (c_int, c_uint64, c_int, c_uint64),
    "arena_batch_restore": (c_int, c_uint64, c_int, c_uint64, c_void_p),
    "arena_batch_restart": (c_int, c_uint64, c_int, c_int64, c_void_p),
    "arena_batch_render": (c_int, c_uint64, c_int, c_void_p, c_size_t),
    "arena_batch_resume": (c_int, c_uint64, c_char_p, c_void_p),
    "arena_encode": (c_int, c_uint64),
    "arena_state_decode": (c_int, c_uint64, c_char_p),
    "arena_client_open_with": (c_int, c_uint64, c_char_p, c_char_p, c_char_p),
    "arena_client_legal": (c_int, c_uint64, c_void_p),
    "arena_client_observe": (c_int, c_uint64, c_void_p),
    "arena_client_choose": (c_int, c_uint64, c_int64),
    "arena_client_hear": (c_int, c_uint64, c_char_p, c_size_t),
    "arena_client_reply": (c_int, c_uint64, c_void_p, c_size_t),
    "arena_client_hear_agent": (c_int, c_uint64, c_uint64),
    "arena_client_reply_agent": (c_int, c_uint64, c_uint64),
    "arena_crew_mask": (c_int, c_int64),
    "arena_crew_action": (c_int, c_uint8),
    "arena_crew_press": (c_int, c_uint64, c_uint8),
    "arena_crew_pursue": (c_int, c_uint64, c_char_p),
    "arena_crew_report": (c_int, c_uint64, c_int),
    "arena_crew_objects": (c_int, c_uint64),
}


def load() -> ctypes.CDLL:
    return _declared(library.load())


@functools.cache
def _declared(functions: ctypes.CDLL) -> ctypes.CDLL:
    return library.declare(functions, _SIGNATURES)


class Native(Resource):
    """A handle for a batch, a saved state or a client."""

    def __init__(self) -> None:
        super().__init__(load().arena_create(), load().arena_destroy)

    def _ask(self, function: str, *arguments: object) -> Any:
        """Call a function that answers in JSON."""
        return json.loads(self._ask_text(function, *arguments))

    def _ask_text(self, function: str, *arguments: object) -> bytes:
        self._call(function, *arguments)
        return bytes(self._library.arena_text(self._handle))


@dataclasses.dataclass(frozen=True)
class Spec:
    """What a policy sees and does in one game."""

    game: str
    observation: str  # such as "features" or "pixels"
    shape: tuple[int, ...]  # of one seat's observation
    features: tuple[str, ...]  # the name of each, or none for pixels
    actions: tuple[str, ...]  # the name of each; the first presses nothing
    action_set: str  # names those
    factors: tuple[int, ...]  # if each action is one choice from each of several lists, their lengths

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Spec":
        lists: dict[str, Any] = {
            name: tuple(fields[name] or ()) for name in ("shape", "features", "actions", "factors")
        }
        return cls(fields["game"], fields["observation"], action_set=fields["actionSet"], **lists)

    @property
    def id(self) -> str:
        """Stable-Baselines3's VecMonitor reads this of any environment that has a spec."""
        return self.game

    def action_index(self, action: ArrayLike) -> NDArray[Any]:
        """Actions as indexes. With factors, the last axis has a choice for each; a number is an index."""
        chosen = np.asarray(action)
        if not self.factors or chosen.ndim == 0:
            return chosen
        return np.asarray(np.ravel_multi_index(tuple(np.moveaxis(chosen, -1, 0)), self.factors))

    def score_matrix(self) -> NDArray[np.float32]:
        """What turns the factors' logits, side by side, into a score for each action: logits @ matrix."""
        factors = self.factors or (len(self.actions),)
        choices = np.unravel_index(np.arange(len(self.actions)), factors)
        return np.vstack(
            [np.eye(n, dtype=np.float32)[:, choice] for n, choice in zip(factors, choices, strict=True)]
        )

    def zeros(self, *count: int) -> Observation:
        """Room for some observations."""
        return np.zeros((*count, *self.shape), np.float32 if self.features else np.uint8)
