#!/usr/bin/env python3
"""A small SSH Fighter bot. It needs only Python and ssh.

    python3 bot.py --identity mybot MYBOT@arenad
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Message = dict[str, Any]


def decide(state: Message) -> Message:
    """Choose one tick's input, playing BYU."""
    you, opp = state["you"], state["opp"]
    gap = abs(opp["x"] - you["x"])
    toward = 1 if opp["x"] > you["x"] else -1
    forward = "R" if toward > 0 else "L"
    shot_coming = any(
        shot["ownedBy"] == "opponent" and shot["canHit"] and abs(shot["x"] - you["x"]) < 50
        for shot in state["projectiles"]
    )
    if shot_coming or (opp["movePhase"] in ("startup", "active") and gap < 55):
        return {"moveX": -toward}  # holding away blocks
    if opp["y"] > 15 and gap < 40:
        return {"punch": True, "motion": f"{forward}D{forward}"}  # an uppercut
    if opp["blocking"] and gap < 28:
        return {"throw": True}
    if gap < 40:
        return {"kick": True}
    if gap > 90:
        return {"punch": True, "motion": f"D{forward}"}  # a fireball
    return {"moveX": toward}


def newest(source: int) -> Iterator[Message]:
    """Yield the messages from a file descriptor, without the states that a newer one has overtaken."""
    data = b""
    while chunk := os.read(source, 1 << 16):
        data += chunk
        if data.endswith(b"\n"):  # otherwise more is on its way
            messages = [json.loads(line) for line in data.splitlines()]
            data = b""
            for message, following in zip(messages, [*messages[1:], {"t": None}], strict=True):
                if not message["t"] == following["t"] == "state":
                    yield message


def play(command: list[str], matches: int, version: str) -> int:
    """Play through a command that speaks the bot protocol, and return an exit status."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ssh:
        assert ssh.stdin and ssh.stdout
        for message in newest(ssh.stdout.fileno()):
            if message["t"] == "state":
                reply = {"t": "input", "frame": message["frame"], **decide(message)}
                print(json.dumps(reply), file=ssh.stdin, flush=True)
                continue
            if message["t"] == "error":
                print(message["msg"], file=sys.stderr)
                return 1
            if message["t"] == "matchEnd":
                print(json.dumps(message["result"]), flush=True)
                if "standing" in message["result"]:
                    print("rating", message["result"]["standing"]["text"], file=sys.stderr)
                matches -= 1
                if matches == 0:
                    return 0
            if message["t"] in ("welcome", "matchEnd"):
                queue = {"t": "queue", "char": "BYU", "version": version}
                print(json.dumps(queue), file=ssh.stdin, flush=True)
    return 1


def main() -> int:
    parser = argparse.ArgumentParser(description="Play SSH Fighter on an arena.")
    parser.add_argument("destination", help="NAME@HOST, or ssh://NAME@HOST:PORT")
    parser.add_argument("--identity", required=True, help="the bot's private key file")
    parser.add_argument("--matches", type=int, default=1, help="how many to play")
    parser.add_argument("--version", default="", help="under a new name the bot is measured afresh")
    args = parser.parse_args()
    # Playing marks a key as a bot's, so ssh must offer none of your own.
    options = ["-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oIdentityFile=none"]
    options.append("-oStrictHostKeyChecking=accept-new")
    command = ["ssh", "-T", "-i", args.identity, *options, args.destination, "play"]
    return play(command, args.matches, args.version)


if __name__ == "__main__":
    sys.exit(main())
