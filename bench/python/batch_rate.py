"""Prints the ticks per CPU-second of arenad.Batch, with random actions."""

import itertools
import time
from typing import Any

import numpy as np
from arenad import Batch

SECONDS = 1.0
TICKS = 8000  # from each reset, as in the Go benchmark that this is compared with
MATCHES = {"sshfighter": 256, "crewrift": 48, "botstrikes": 16}


def rate(game: str, frame_skip: int, **options: Any) -> float:
    batch = Batch(game, MATCHES[game], frame_skip=frame_skip, threads=1, **options)
    actions = itertools.cycle(
        np.random.default_rng(1).integers(len(batch.spec.actions), size=(997, *batch.rewards.shape))
    )
    ticks, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        batch.reset(ticks)
        for _ in range(TICKS // frame_skip):
            batch.step(next(actions))
        ticks += TICKS * batch.matches
    return ticks / spent


for game, frame_skip in itertools.product(MATCHES, (1, 4)):
    everyone, alone = rate(game, frame_skip, seats="all"), rate(game, frame_skip)
    print(f"{game}, skip {frame_skip}: {everyone:,.0f} with every seat, {alone:,.0f} with one and the house")
print(
    f"crewrift pixels, skip 4: {rate('crewrift', 4, observation='pixels'):,.0f} with one seat and the house"
)
