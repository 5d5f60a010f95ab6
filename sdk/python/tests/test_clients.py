"""The clients at a real table, and against servers that misbehave."""

import json
import os
import socket
import subprocess
import threading
import time

import pytest
from arenad import CrewriftClient, Disconnected, FighterClient, SDKError
from arenad.crewrift import Button
from websockets.sync.server import serve


@pytest.fixture
def url():
    """A seat at a lockstep Crewrift table."""
    config = json.dumps({"seed": 1, "startWaitTicks": 1, "maxGames": 1})
    flags = ["--port=0", "--house=7", "--lockstep", "--deadline=1m", "--config", config]
    command = [os.environ["ARENAD"], "host", "crewrift", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as table:
        yield next(line.split()[1] for line in table.stdout if "players" in line)
        table.kill()


def scripted_server(*turns):
    """Says each turn's lines to one bot at once, and waits for an input between two turns.

    Returns its address, and a function that waits for what the bot said.
    """
    listener, heard = socket.create_server(("127.0.0.1", 0)), []

    def serve():
        with listener, listener.accept()[0] as connection, connection.makefile() as said:
            for number, lines in enumerate(turns):
                for line in said if number else ():
                    heard.append(json.loads(line))
                    if heard[-1]["t"] == "input":
                        break
                text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
                connection.sendall(text.encode())
            connection.shutdown(socket.SHUT_WR)
            heard.extend(map(json.loads, said))

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    return f"127.0.0.1:{listener.getsockname()[1]}", lambda: thread.join() or heard


def state(frame):
    body = {"character": "BYU", "attack": "none", "facing": -1}
    return {"t": "state", "frame": frame, "phase": "fight", "you": body, "opp": body}


START, END = {"t": "matchStart", "role": "b"}, {"t": "matchEnd", "result": {"youWon": True}}


def test_a_fighter_queues_again_when_told_to_and_answers_every_tick():
    full = {"t": "error", "code": "server_full", "retryAfterMs": 1}
    turns = [[{"t": "welcome"}, full, START, state(1)], [state(2)], [state(3)], [state(4)], [state(5), END]]
    address, heard = scripted_server(*turns)
    with FighterClient(address, key="rk_1", matches=1, frame_skip=2) as client:
        for step, _ in enumerate(client):
            client.press(jump=True) if step else client.act("forward")
    assert client.results == [{"youWon": True}]
    assert [line["t"] for line in heard()[:3]] == ["hello", "queue", "queue"]
    answers = [(line.get("moveX"), line["jump"]) for line in heard()[3:]]
    assert answers == [(0, False), (-1, False), (-1, False), (None, True), (None, True)]


def test_a_fighter_in_a_duel_needs_no_ssh(monkeypatch):
    address, heard = scripted_server([{"t": "welcome"}, START, state(1)], [END])
    monkeypatch.setenv("ARENAD_DUEL_SEAT", f"rk_2@{address}")
    monkeypatch.setenv("PATH", "")
    with FighterClient(matches=1) as client:
        client.play(lambda _: 0)
    assert heard()[0] == {"t": "hello", "key": "rk_2"}


def test_a_fighter_that_is_thinking_answers_at_the_ladders_pace():
    address, _ = scripted_server(
        [{"t": "welcome"}, START, state(1)], *([state(n)] for n in range(2, 8)), [END]
    )
    with FighterClient(address, key="rk_1", matches=1) as client:
        started = time.monotonic()
        for _ in client:
            client.thinking = True
        assert time.monotonic() - started >= 5 / 30
        client.press(jump=True)
        assert not client.thinking


def test_a_fighter_that_is_behind_gets_the_newest_state_and_every_result():
    first = [{"t": "welcome"}, START, state(1), {"t": "pong"}, state(2), state(3)]
    address, heard = scripted_server(first, [state(4), state(5), END, START, state(1), state(2), END])
    with FighterClient(address, key="rk_1", matches=2, frame_skip=2) as client:
        assert [client.state["frame"] for _ in client] == [3, 5, 2]
    assert len(client.results) == 2
    assert [line["frame"] for line in heard() if line["t"] == "input"] == [3, 5, 2]


@pytest.mark.parametrize(
    ("lines", "words"),
    [([], "has ended"), ([{"t": "error", "code": "invalid_api_key", "msg": "no"}], "invalid_api_key")],
)
def test_a_fighter_says_why_it_cannot_play(lines, words):
    with FighterClient(scripted_server(lines)[0], key="rk_1") as client:
        with pytest.raises(Disconnected, match=words):
            client.play(lambda _: 0)


@pytest.mark.parametrize(
    "stopping",
    [
        {"t": "error", "code": "server_shutdown", "msg": "stopping"},
        {"t": "matchEnd", "result": {"endReason": "server_shutdown"}},
    ],
)
def test_a_fighter_comes_back_after_a_restart_until_its_patience_ends(monkeypatch, stopping):
    monkeypatch.setattr("_arenad_core.reconnect._FIRST_PAUSE_SECONDS", 0.001)
    first, _ = scripted_server([{"t": "welcome"}, START, state(1)], [stopping])
    second, heard = scripted_server([{"t": "welcome"}, START, state(7)], [END])
    frames = []
    with FighterClient(first, key="rk_1") as client, pytest.raises(Disconnected):
        for _ in client:
            frames.append(client.state["frame"])
            client._address = second
            client.patience = 60 if len(frames) == 1 else 0
    assert frames == [1, 7] and client.played == 1
    assert [line["t"] for line in heard()] == ["hello", "queue", "input", "queue"]


def test_crewrift_plays_game_after_game_and_counts_none_that_a_restart_ends(monkeypatch):
    monkeypatch.setattr("_arenad_core.reconnect._FIRST_PAUSE_SECONDS", 0.001)
    closes = [(1000, "won"), (1001, ""), (1000, "match m1: void (server_shutdown)"), (1000, ""), (1008, "")]

    def game(connection):
        connection.send(bytes(8192))
        connection.recv()
        connection.close(*closes.pop(0))

    with serve(game, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        with CrewriftClient(address, observation="rgb", matches=2) as client:
            assert [seen.shape for seen in client] == [(3, 128, 128)] * 4
        with CrewriftClient(address, observation="rgb") as client, pytest.raises(Disconnected, match="1008"):
            client.play(lambda _: 0)


def test_a_crewmate_calls_a_meeting_speaks_and_votes(url):
    with CrewriftClient(url) as client:
        ticks = iter(client)

        def until(reached):
            assert any(reached(client.view()) for _ in ticks)

        until(lambda view: view["phase"] == "Playing")
        start = client.view()["me"]["at"]["x"]
        client.press(Button.RIGHT)
        until(lambda view: view["me"]["at"]["x"] > start)
        assert any(o.label.startswith("player ") and (o.x, o.y) == (55, 51) for o in client.objects())
        with pytest.raises(SDKError, match="for the phase Voting"):
            client.pursue("vote skip")
        client.pursue("press button")
        until(lambda view: view["phase"] == "Voting")
        client.say("it was\nnobody")
        client.pursue("vote skip")
        until(lambda view: view["me"]["vote"] == "skip")
        assert f'{client.view()["me"]["color"]} said "it was nobody"' in client.describe()
