"""Crewrift, over a WebSocket in Sprite v1 or Bitscreen v1."""

import argparse
import contextlib
import enum
import functools
import operator
import os
import struct
import urllib.parse
from typing import NamedTuple, SupportsIndex, TypedDict

from _arenad_core import library
from _arenad_core.errors import SDKError
from _arenad_core.reconnect import Disconnected, Lost, Unreachable, add_matches_argument

from . import native
from .client import Client, start_program

URL_VARIABLE = "COWORLD_PLAYER_WS_URL"
MAX_CHAT_BYTES = 320

_GOING_AWAY = 1001  # the close code of a server that is stopping
_VOIDED = "void (server_shutdown)"  # in the result of a game that it has given up
_CHAT_PACKET = 0x81
_READY_PACKET = b"\x85"
_MAX_READIES = 60_000  # within the server's limit on a message
_MAX_FRAME_BYTES = 64 << 20


class Button(enum.IntFlag):
    UP = 0x01
    DOWN = 0x02
    LEFT = 0x04
    RIGHT = 0x08
    SELECT = 0x10
    A = 0x20
    B = 0x40


def mask_of(action: SupportsIndex) -> Button:
    """The buttons of an action."""
    mask = native.load().arena_crew_mask(operator.index(action))
    if mask < 0:
        raise SDKError(f"Crewrift has no action {action}")
    return Button(mask)


def action_of(mask: SupportsIndex) -> int:
    """The action nearest to a mask: opposite directions cancel, SELECT is dropped, and A wins over B."""
    return int(native.load().arena_crew_action(operator.index(mask)))


class SceneObject(NamedTuple):
    id: int
    label: str
    x: int
    y: int
    width: int
    height: int


class Place(TypedDict):
    x: int
    y: int
    room: str
    distance: int  # from the seat, in a straight line


class Player(TypedDict):
    color: str
    role: str  # "crew", "imposter", or "" if unknown
    dead: bool
    in_sight: bool
    last_seen: int  # a tick, or 0 for never
    at: Place  # then
    vote: str  # a colour, "skip" or ""


class Task(TypedDict):
    id: int
    at: Place
    progress: int  # percent


class Body(TypedDict):
    color: str
    at: Place


class Line(TypedDict):
    color: str
    text: str


class Event(TypedDict):
    tick: int
    kind: str  # company, task, vent, kill, body, meeting, last_seen, chat, votes or ejection
    text: str


class View(TypedDict):
    tick: int
    phase: str  # Lobby, GameInfo, RoleReveal, Playing, MeetingCall, Voting, VoteResult or GameOver
    me: Player | None  # None until play starts
    others: list[Player]
    kill_charge: int  # percent, for a living imposter in play
    tasks: list[Task]  # the seat's own that are left
    tasks_left: int  # of the whole crew
    bodies: list[Body]  # found since the last meeting
    rooms: list[str]
    meeting: str  # why it was called
    chat: list[Line]  # all of this meeting's
    ejected: str
    winner: str
    goal: str  # "" once it has ended
    last_goal: str  # with how it ended
    role: str  # the seat's, from its reveal on
    vote_left: int  # percent of a vote's time
    vote_seconds: int  # the same, or 0 if the table has not told a vote's length
    legal_goals: list[str]
    account: list[Event]  # of the whole game, oldest first


class CrewriftClient(Client):
    """Features, views and goals come from Sprite v1, and pixels from Bitscreen v1."""

    tick_rate = 24

    def __init__(
        self,
        url: str,
        *,
        observation: str = "",
        action_set: str = "",
        frame_skip: int = 1,
        matches: int | None = 1,
    ) -> None:
        """url is ws://HOST:PORT/player?token=API_KEY, or a private table's. matches is None for no end."""
        from websockets import exceptions  # here, so that the other games need not wait for it

        super().__init__("crewrift", observation, frame_skip, action_set, matches)
        self.result = ""  # what the server said when it closed the socket
        self._errors = exceptions
        self._passed_over = 0  # frames that came with the latest
        parts = urllib.parse.urlsplit(url)
        query = dict(urllib.parse.parse_qsl(parts.query))
        if not self.spec.features:
            query["protocol"] = "bitscreen"
        elif query.get("protocol") == "bitscreen":
            raise SDKError('Bitscreen has only pixels: ask for observation="pixels"')
        self._url = parts._replace(query=urllib.parse.urlencode(query)).geturl()
        self._open()

    def _connect(self) -> None:
        from websockets import exceptions
        from websockets.sync.client import connect

        try:
            socket = connect(
                self._url,
                max_size=_MAX_FRAME_BYTES,
                max_queue=None,  # with a limit, newer frames would wait out of sight
                compression=None,
                ping_interval=None,
                proxy=None,
            )
            self._socket = self._resources.enter_context(socket)
        except exceptions.InvalidStatus as refusal:
            why = bytes(refusal.response.body).decode(errors="replace").strip()
            status = refusal.response.status_code
            raise (Unreachable if status >= 500 else Disconnected)(f"HTTP {status}: {why}") from None
        except exceptions.WebSocketException as error:
            raise Unreachable(str(error)) from None

    @classmethod
    def from_command_line(
        cls, observation: str = "", frame_skip: int = 1, *, action_set: str = ""
    ) -> "CrewriftClient":
        """Connect as the program's arguments say. Under `arenad duel` it needs none."""
        parser = argparse.ArgumentParser(description="Play Crewrift.")
        url = os.environ.get(URL_VARIABLE)
        usage = f"ws://HOST:PORT/player?token=API_KEY (${URL_VARIABLE})"
        parser.add_argument("url", nargs="?" if url else None, default=url, help=usage)
        add_matches_argument(parser, 1)
        connect = functools.partial(
            cls, observation=observation, action_set=action_set, frame_skip=frame_skip
        )
        return start_program(parser, connect)

    def press(self, mask: SupportsIndex) -> None:
        """Hold any Buttons, in place of an action."""
        self.thinking = False
        self._call("arena_crew_press", operator.index(mask))

    def pursue(self, goal: str) -> None:
        """Work towards a goal on every tick until it ends, in place of an action.

        The goals are: do task N, do tasks, go to ROOM, patrol, follow COLOUR, kill COLOUR, report,
        press button, vent, vote COLOUR, vote skip and stop.
        An SDKError says why one cannot be pursued now.
        """
        self.thinking = False
        self._call("arena_crew_pursue", library.text(goal))

    def say(self, text: str) -> None:
        """Speak in a vote. The server keeps 320 printable ASCII characters, once in 100 ticks."""
        self.thinking = False
        data = " ".join(text.split()).encode("ascii", "ignore")[:MAX_CHAT_BYTES]
        self._send(struct.pack("<BH", _CHAT_PACKET, len(data)) + data)

    def view(self) -> View:
        """What the seat knows, by name."""
        view: View = self._ask("arena_crew_report", 0)
        return view

    def describe(self) -> str:
        """The view as text, for a prompt. The bot then counts as thinking."""
        self.thinking = True
        return str(self._ask("arena_crew_report", 1))

    def objects(self) -> list[SceneObject]:
        """Everything on the screen, and the map's markers."""
        return [SceneObject(*row) for row in self._ask("arena_crew_objects")]

    def _await_ticks(self) -> int:
        try:
            self._hear(self._socket.recv(decode=False))
        except self._errors.ConnectionClosed as closed:
            why = f"the connection to the table has ended: {closed}"
            if closed.rcvd is None or closed.rcvd.code == _GOING_AWAY or _VOIDED in closed.rcvd.reason:
                raise Lost(why) from None
            if not isinstance(closed, self._errors.ConnectionClosedOK):
                raise Disconnected(why) from None
            self.result = closed.rcvd.reason
            self._hang_up()
            return 0
        # Each frame builds on the last, so all are heard. The next call reports a close.
        self._passed_over = 0
        with contextlib.suppress(TimeoutError, self._errors.ConnectionClosed):
            while True:
                self._hear(self._socket.recv(timeout=0, decode=False))
                self._passed_over += 1
        return 1 + self._passed_over

    def _answer(self) -> None:
        self._send(self._reply() + _READY_PACKET * min(self._passed_over, _MAX_READIES))

    def _send(self, message: bytes) -> None:
        with contextlib.suppress(self._errors.ConnectionClosed):
            self._socket.send(message)
