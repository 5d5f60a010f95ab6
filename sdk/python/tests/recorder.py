"""A bot for test_duels.py: it plays a fixed run of actions, and saves what it sees."""

import os
import sys

import arenad
import numpy as np

SKIP, STEPS = 4, 90


def action(step, spec):
    return step * 7 // 5 % len(spec.actions)


if __name__ == "__main__":
    game, observation = sys.argv.pop(1), sys.argv.pop(1)
    if game == "crewrift":
        client = arenad.CrewriftClient.from_command_line(observation, frame_skip=SKIP)
    else:
        kind = arenad.FighterClient if game == "sshfighter" else arenad.BotStrikesClient
        client = kind.from_command_line(frame_skip=SKIP)
    with client:
        seen = []
        for observed in client:
            seen.append(observed)
            client.act(action(len(seen), client.spec))
            if len(seen) == STEPS:
                np.save(f"seen-{os.getpid()}.npy", seen)
