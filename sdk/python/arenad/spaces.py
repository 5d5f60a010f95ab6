"""What the environments tell Gymnasium about a batch."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .batch import Batch
from .native import Spec

Info = dict[str, Any]

SEEDS = 2**62
RENDER_MODES = ["rgb_array"]

_FEATURE_BOUND = 100.0  # most are within 1; a place on the largest map is not
_LAST_COLOUR = 15


def observation_space(spec: Spec) -> spaces.Box:
    if spec.features:
        return spaces.Box(-_FEATURE_BOUND, _FEATURE_BOUND, spec.shape, np.float32)
    return spaces.Box(0, _LAST_COLOUR if spec.observation == "pixels" else 255, spec.shape, np.uint8)


def action_space(spec: Spec) -> spaces.Space[Any]:
    return spaces.MultiDiscrete(list(spec.factors)) if spec.factors else spaces.Discrete(len(spec.actions))


def metadata(batch: Batch, render_mode: str | None) -> Info:
    """A video with a frame for each step runs at the game's speed."""
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f"the render mode must be 'rgb_array' or None, not {render_mode!r}")
    return {"render_modes": RENDER_MODES, "render_fps": max(1, round(batch.tick_rate / batch.frame_skip))}


def info(batch: Batch, match: int, row: int) -> Info:
    if not batch.dones[match]:
        return {}
    return {"outcome": int(batch.outcomes[match, row]), "result": batch.result(match)}
