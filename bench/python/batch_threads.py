"""Prints how much faster arenad.Batch steps on every core than on one, by the wall clock."""

import time
from typing import Any

import numpy as np
from arenad import Batch

STEPS = 40
ROUNDS = 15
BATCHES: list[tuple[str, int, dict[str, Any]]] = [
    ("sshfighter", 16, {"frame_skip": 1}),
    ("sshfighter", 256, {"frame_skip": 4}),
    ("sshfighter", 4096, {"frame_skip": 4}),
    ("crewrift", 64, {"task": "game"}),
    ("botstrikes", 16, {"frame_skip": 4}),
    ("botstrikes", 128, {"task": "duel"}),
]


def seconds(batch: Batch, seed: int) -> float:
    shape = (STEPS, *batch.rewards.shape)
    actions = np.random.default_rng(seed).integers(len(batch.spec.actions), size=shape)
    start = time.perf_counter()
    for step in actions:
        batch.step(step)
    return time.perf_counter() - start


for game, matches, options in BATCHES:
    one, every = (Batch(game, matches, threads=threads, **options) for threads in (1, None))
    one.reset()
    every.reset()
    ratios = [seconds(one, seed) / seconds(every, seed) for seed in range(ROUNDS)]  # on the same matches
    print(f"{game}, {matches} matches: {np.median(ratios):.2f} times (at best {max(ratios):.2f})")
