"""Trains a linear policy by an evolution strategy, and saves it as policy.npy."""

import argparse
import sys
from itertools import count
from pathlib import Path

import numpy as np
from arenad import Batch
from numpy.typing import NDArray

POPULATION = 256  # variations of the policy that are tried at once
NOISE = 0.3  # how much they vary
STEP = 0.4  # how far the policy moves towards the better ones

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--house", default="easy", help="the level to beat")
parser.add_argument("--target", type=float, default=0.95, help="the share of matches to win")
parser.add_argument("--generations", type=int, default=200, help="when to give up")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()

# Seat 0 is BYU, on either side, against any fighter. It decides on every fourth tick.
batch = Batch(
    "sshfighter", POPULATION, house=args.house, picks=["BYU"], rotate=True, frame_skip=4, auto_reset=False
)
random = np.random.default_rng(args.seed)


def fight(policies: NDArray[np.float32]) -> tuple[NDArray[np.float32], float]:
    """Play a new match with each policy. Return their rewards, and the share that won."""
    observations = batch.reset(int(random.integers(2**62)))
    totals = np.zeros(POPULATION, np.float32)
    while not batch.dones.all():
        observations, rewards, _ = batch.step((observations @ policies).argmax(axis=-1))
        totals += rewards[:, 0]
    return totals, float((batch.outcomes > 0).mean())


policy = np.zeros((len(batch.spec.features), len(batch.spec.actions)), np.float32)
if Path("policy.npy").exists():
    kept = next(name for n in count(1) if not (name := Path(f"policy.npy.~{n}~")).exists())
    print(f"The earlier policy is kept as {Path('policy.npy').rename(kept)}.", file=sys.stderr)
for generation in range(1, args.generations + 1):
    noise = random.standard_normal((POPULATION, *policy.shape), np.float32)
    totals = fight(policy + NOISE * noise)[0]
    policy += STEP * np.tensordot((totals - totals.mean()) / totals.std(), noise, 1) / POPULATION**0.5
    won = fight(policy)[1]
    np.save("policy.npy", policy)
    print(f"generation {generation}: wins {won:.0%} against {args.house}", flush=True)
    if won >= args.target:
        break
else:
    sys.exit("The target was not reached; policy.npy has the last policy.")
