"""SSH Fighter, over ssh or plain TCP."""

import argparse
import collections
import contextlib
import functools
import io
import json
import os
import re
import socket
import subprocess
import threading
import time
import urllib.parse
from typing import IO, Any, SupportsIndex, cast

from _arenad_core import ssh
from _arenad_core.errors import SDKError
from _arenad_core.reconnect import Disconnected, Lost, Unreachable, add_matches_argument

from .client import Client, start_program

LOCAL_ARENA = "ssh://127.0.0.1:2223"

_DUEL_SEAT = "ARENAD_DUEL_SEAT"  # KEY@HOST:PORT
_PING_SECONDS = 45  # the server closes a connection that is quiet for 120
_CONNECT_SECONDS = 10
_READ_BYTES = 1 << 16
_STATE = b'{"t":"state"'
_MATCH_END = b'{"t":"matchEnd"'
_FRAME = re.compile(rb'"frame":(\d+)')


class FighterClient(Client):
    """Queues for one fight after another."""

    tick_rate = 30

    def __init__(
        self,
        address: str = LOCAL_ARENA,
        *,
        identity: str | os.PathLike[str] | None = None,
        key: str | None = None,
        char: str = "BYU",
        opponents: str = "all",
        matches: int | None = None,
        frame_skip: int = 1,
        version: str = "",
    ) -> None:
        """address is what ssh takes, with identity as the bot's private key file, which only a duel does
        without. With an API key, it is instead the HOST:PORT of plain TCP. matches is how many
        to play, or None for no end. Under a new version the ladder measures the bot afresh.
        """
        super().__init__("sshfighter", "features", frame_skip, matches=matches)
        self.start: dict[str, Any] = {}  # the latest matchStart
        self.results: list[dict[str, Any]] = []  # from each matchEnd
        self.verbose = False  # prints a line for each result
        self._queue = {"t": "queue", "char": char, "opponents": opponents, "version": version}
        self._state = b"{}"
        self._advice = (
            "" if identity or key else "; outside a duel the bot needs a key of its own (--identity)"
        )
        self._input: dict[str, object] | None = None
        self._address = address
        self._identity = identity
        self._key = key
        if key is None and (seat := os.environ.get(_DUEL_SEAT)):  # ssh would only pass the lines on
            self._key, _, self._address = seat.partition("@")
        self._open()

    def _connect(self) -> None:
        source, self._out = self._run_ssh() if self._key is None else self._dial(self._address, self._key)
        self._is_welcomed = False
        self._source = cast(io.BufferedReader, source)
        self._lines: collections.deque[bytes] = collections.deque()  # read and not yet handled
        closed = threading.Event()
        self._resources.callback(closed.set)
        threading.Thread(target=_keep_alive, args=(self._out, closed), daemon=True).start()

    @classmethod
    def from_command_line(cls, char: str = "BYU", frame_skip: int = 1) -> "FighterClient":
        """Connect as the program's arguments say. Under `arenad duel` it needs none."""
        parser = argparse.ArgumentParser(description="Play SSH Fighter.")
        parser.add_argument(
            "address", nargs="?", default=LOCAL_ARENA, help="NAME@HOST or ssh://NAME@HOST:PORT (%(default)s)"
        )
        parser.add_argument("-i", "--identity", help="the bot's private key file; a duel needs none")
        parser.add_argument("--key", help="an API key, which makes the address a HOST:PORT for plain TCP")
        parser.add_argument("--char", default=char, help="the fighter (%(default)s)")
        parser.add_argument("--opponents", default="all", choices=["all", "bots", "humans"])
        add_matches_argument(parser, None)
        parser.add_argument("--version", default="", help="under a new name the bot is measured afresh")
        client = start_program(parser, functools.partial(cls, frame_skip=frame_skip))
        client.verbose = True
        return client

    @property
    def state(self) -> dict[str, Any]:
        """The latest state message, whole."""
        return dict(json.loads(self._state))

    def press(self, **fields: object) -> None:
        """Hold the fields of an input message, such as moveX=1 or punch=True, in place of an action."""
        self.thinking = False
        self._input = {"t": "input", **fields}

    def act(self, action: SupportsIndex | str) -> None:
        super().act(action)
        self._input = None

    def _run_ssh(self) -> tuple[IO[bytes], IO[bytes]]:
        command = ssh.command(self._address, self._identity, "play")
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout
        for end in (child.wait, child.stdout.close, functools.partial(_close, child.stdin), child.terminate):
            self._resources.callback(end)
        return child.stdout, child.stdin

    def _dial(self, address: str, key: str) -> tuple[IO[bytes], IO[bytes]]:
        url = urllib.parse.urlsplit("//" + address.removeprefix("tcp://"))
        if not url.hostname or not url.netloc.rpartition(":")[2].isdigit():
            raise SDKError(f"with an API key the address is HOST:PORT, not {address!r}")
        with socket.create_connection((url.hostname, url.port), _CONNECT_SECONDS) as connection:
            connection.settimeout(None)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            lines, out = connection.makefile("rb"), connection.makefile("wb")  # these keep it open
        self._resources.enter_context(lines)
        self._resources.callback(_close, out)
        _send(out, {"t": "hello", "key": key})
        return lines, out

    def _await_ticks(self) -> int:
        ticks = 0
        while len(self.results) == self.played:
            # A match's last state is handed over before its end, however the two arrived.
            if ticks and (not self._lines or self._lines[0].startswith(_MATCH_END)):
                self._hear(self._state)
                return ticks
            if not self._lines:
                self._read_lines()
            line = self._lines.popleft()
            if line.startswith(_STATE):
                self._state = line
                ticks += 1
            else:
                self._handle_line(line)
        return 0

    def _read_lines(self) -> None:
        """Wait for a line, and take all that have arrived.

        A read that stops within a line has emptied a full buffer, and more is waiting behind that.
        """
        data = bytearray()
        with contextlib.suppress(ConnectionError):
            while chunk := self._source.read1(_READ_BYTES):
                data += chunk
                if chunk.endswith(b"\n"):
                    break
        self._lines.extend(bytes(data).split(b"\n")[:-1])
        if not self._lines:
            raise self._gone("the connection to the arena has ended" + self._advice)

    def _gone(self, why: str) -> Disconnected:
        return Lost(why) if self._is_welcomed else Unreachable(why)

    def _handle_line(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except ValueError:
            raise Disconnected(f"the server does not speak the bot protocol: {line[:200]!r}") from None
        match message["t"]:
            case "welcome":
                self._advice = ""
                self._is_welcomed = True
                _send(self._out, self._queue)
            case "queued" if "warning" in message:
                raise Disconnected(message["warning"])
            case "matchStart":
                self.start = message
                self._input = None
                self._start_match()
                self._hear(line)
            case "matchEnd" if message["result"].get("endReason") == "server_shutdown":
                raise Lost("the server is stopping, and has voided the match")
            case "matchEnd":
                self.results.append(message["result"])
                if self.verbose:
                    print(_describe(self.start, message["result"]), flush=True)
                if len(self.results) != self._matches:
                    _send(self._out, self._queue)
            case "error" if "retryAfterMs" in message:
                time.sleep(message["retryAfterMs"] / 1000)
                _send(self._out, self._queue)
            case "error" if message["code"] in ("server_draining", "server_shutdown"):
                raise self._gone(f"{message['msg']} ({message['code']})")
            case "error":
                raise Disconnected(f"{message['msg']} ({message['code']})")

    def _answer(self) -> None:
        line = self._reply() if self._input is None else json.dumps(self._input).encode()
        if frame := _FRAME.search(self._state):  # named, so that health knows what was passed over
            line = line[:-1] + b"," + frame[0] + b"}"
        _send(self._out, line)


def _send(out: IO[bytes], message: object) -> None:
    line = message if isinstance(message, bytes) else json.dumps(message).encode()
    with contextlib.suppress(OSError):  # the reader reports a lost connection
        out.write(line + b"\n")
        out.flush()


def _close(out: IO[bytes]) -> None:
    with contextlib.suppress(OSError):
        out.close()


def _keep_alive(out: IO[bytes], closed: threading.Event) -> None:
    with contextlib.suppress(ValueError):  # closed in between
        while not closed.wait(_PING_SECONDS):
            _send(out, {"t": "ping"})


def _describe(start: dict[str, Any], result: dict[str, Any]) -> str:
    outcome = "Won" if result.get("youWon") else "Lost" if result.get("winner") else "Nobody won"
    rating = result.get("rating")
    if rating:
        # The original server sends no standing.
        change = f"rating {rating['before']} to {result.get('standing', {}).get('text', rating['after'])}"
    else:
        change = f"unrated: {result.get('unratedReason', 'no reason given')}"
        if "standing" in result:
            change += f"; rating {result['standing']['text']}"
    return f"{outcome} against {start.get('oppName')} ({result.get('endReason')}), {change}"
