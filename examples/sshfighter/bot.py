#!/usr/bin/env python3
"""A small SSH Fighter bot. It needs only Python and ssh.

    python3 bot.py --identity mybot MYBOT@arenad

It queues for a match. With --lounge it waits there instead, and accepts every challenge.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

Message = dict[str, Any]

PATIENCE_SECONDS = 120  # for an arena that is restarting
PING_SECONDS = 60  # an arena closes a connection that has been quiet for twice as long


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


def play(command: list[str], matches: int, entry: Message) -> int:
    """Play through a command that speaks the bot protocol, and return an exit status.

    entry is the message that asks for each match.
    """
    give_up = 0.0  # at once, if the first try fails
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as ssh:
            assert ssh.stdin and ssh.stdout
            threading.Thread(target=keep_open, args=[ssh.stdin], daemon=True).start()
            for message in newest(ssh.stdout.fileno()):
                give_up = time.monotonic() + PATIENCE_SECONDS
                if message["t"] == "state":
                    send(ssh.stdin, {"t": "input", "frame": message["frame"], **decide(message)})
                if message["t"] == "error":
                    print(message["msg"], file=sys.stderr)
                    if message["code"] in ("server_draining", "server_shutdown"):
                        break
                    return 1
                if message["t"] == "matchEnd":
                    if message["result"].get("endReason") == "server_shutdown":
                        break  # it does not count
                    print(json.dumps(message["result"]), flush=True)
                    if "standing" in message["result"]:
                        print("rating", message["result"]["standing"]["text"], file=sys.stderr)
                    matches -= 1
                    if matches == 0:
                        return 0
                if message["t"] in ("welcome", "matchEnd"):
                    send(ssh.stdin, entry)
                if message["t"] == "joinedLounge":
                    print("waiting in the lounge for a challenge", file=sys.stderr)
                if message["t"] == "challengeState" and message["incoming"]:
                    send(ssh.stdin, {"t": "acceptChallenge"})
        if time.monotonic() > give_up:
            return 1
        time.sleep(2)


def keep_open(out: IO[bytes]) -> None:
    with contextlib.suppress(ValueError):  # it has been closed
        while True:
            time.sleep(PING_SECONDS)
            send(out, {"t": "ping"})


def send(out: IO[bytes], message: Message) -> None:
    with contextlib.suppress(BrokenPipeError):  # the next read shows it
        out.write(json.dumps(message).encode() + b"\n")


def main() -> int:
    parser = argparse.ArgumentParser(description="Play SSH Fighter on an arena.")
    parser.add_argument("destination", help="NAME@HOST, or ssh://NAME@HOST:PORT")
    parser.add_argument("--identity", required=True, help="the bot's private key file")
    parser.add_argument("--lounge", action="store_true", help="wait to be challenged, in place of queueing")
    parser.add_argument(
        "--matches", type=int, help="how many to play; 0 for no end (default: 1; 0 with --lounge)"
    )
    parser.add_argument("--version", default="", help="under a new name the bot is measured afresh")
    args = parser.parse_args()
    # Playing marks a key as a bot's, so ssh must offer none of your own.
    options = ["-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oIdentityFile=none"]
    options.append("-oStrictHostKeyChecking=accept-new")
    command = ["ssh", "-T", "-i", args.identity, *options, args.destination, "play"]
    entry = {"t": "joinLounge" if args.lounge else "queue", "char": "BYU", "version": args.version}
    usual_matches = 0 if args.lounge else 1
    return play(command, usual_matches if args.matches is None else args.matches, entry)


if __name__ == "__main__":
    sys.exit(main())
