"""Trains a fighter against the house, and then against earlier versions of itself."""

import random
from typing import Any

from arenad import Batched
from ppo import Trainer

PICK = "BYU"
GAME: dict[str, Any] = {"frame_skip": 4, "rotate": True}  # a decision on every fourth tick, on either side
VERSIONS = 6

trainer = Trainer(
    "sshfighter", seconds=120, envs=128, n_steps=32, batch_size=512, n_epochs=3, learning_rate=1e-3
)

trainer.learn(0.2, opponent="medium", picks=[PICK], **GAME)

# A policy knows only its own fighter's moves, so in self-play both seats have the same one.
trainer.learn(0, picks=[PICK, PICK], **GAME)
earlier = []
for _ in range(VERSIONS):
    # Any earlier version may come back, so that it does not forget how to beat them.
    earlier.append(Batched(trainer.freeze().choose))
    trainer.go_on(0.2 / VERSIONS, opponent=random.Random(len(earlier)).choice(earlier))
trainer.learn(0.6, opponent="hard", picks=[PICK], **GAME)

for level in ("medium", "hard", "champion"):
    trainer.test(200, level, picks=[PICK], **GAME)
trainer.publish()
