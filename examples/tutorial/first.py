"""A first fighter: it walks up to the opponent and kicks."""

from arenad import FighterClient

with FighterClient.from_command_line(char="BYU") as client:
    for _ in client:
        state = client.state
        gap = abs(state["opp"]["x"] - state["you"]["x"])
        client.act("kick" if gap < 40 else "forward")
