"""A first fighter: it walks up to the opponent, and then tries anything."""

import random

from arenad import FighterClient

with FighterClient.from_command_line(char="BYU", frame_skip=4) as client:
    for _ in client:
        state = client.state
        gap = abs(state["opp"]["x"] - state["you"]["x"])
        client.act("forward" if gap > 40 else random.choice(["punch", "kick", "throw", "back"]))
