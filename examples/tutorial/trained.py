"""Plays the policy that train.py saved."""

import numpy as np
from arenad import FighterClient

policy = np.load("policy.npy")
with FighterClient.from_command_line(char="BYU", frame_skip=4) as client:
    client.play(lambda observation: (observation @ policy).argmax())
