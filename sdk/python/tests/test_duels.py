"""The clients and the example bots, on the real wires."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import recorder
from arenad import Batch

ROOT = Path(__file__).absolute().parents[3]
SHORT_CREW = {"minPlayers": 5, "startWaitTicks": 1, "roleRevealTicks": 9, "gameOverTicks": 1, "maxTicks": 400}
SHORT_SHOOT = {"players": 2, "warmup_seconds": 0.1, "seconds": 6}


def python(script, arguments=""):
    return f"{shlex.quote(sys.executable)} {shlex.quote(str(ROOT / script))} {arguments}"


def built(name, arguments=""):
    return f"{shlex.quote(str(Path(os.environ['ARENAD']).parent / name))} {arguments}"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "sdk/python"))
    monkeypatch.chdir(tmp_path)


def duel(game, bot, rival, setup, *flags):
    """Play one seed from both sides. A fault fails the test."""
    options = ["--json", "-n2", "-j1", "--seats=1", "--deadline=1m", "--startup=1m", "--replays=replays"]
    command = [os.environ["ARENAD"], "duel", game, bot, rival, *options, "--setup", json.dumps(setup), *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def events(kind):
    """The events of one type in the duel's first game, where the first bot has the first side."""
    (replay,) = Path("replays").glob("0001-*")
    lines = subprocess.check_output([os.environ["ARENAD"], "replay", "events", replay], text=True)
    return [event["data"] for event in map(json.loads, lines.splitlines()) if event["type"] == kind]


@pytest.mark.parametrize(
    ("game", "observation", "arguments", "setup", "seats"),
    [
        (
            "sshfighter",
            "features",
            "{tcp} --key {key} --matches 1",
            {"chars": ["MEN", "AJAX"], "maxRounds": 2},
            2,
        ),
        ("crewrift", "features", "", SHORT_CREW, 5),
        ("crewrift", "pixels", "{url}", SHORT_CREW, 5),
        ("botstrikes", "features", "{token}", SHORT_SHOOT, 2),
    ],
)
def test_a_client_sees_what_a_batch_shows(game, observation, arguments, setup, seats):
    bot = python("sdk/python/tests/recorder.py", f"{game} {observation} {arguments}")
    weakest = "low" if game == "botstrikes" else "easy"
    duel(game, bot, weakest, setup, "--seed=5", "--no-openings", f"--mates={weakest}")
    expected = []
    for seat in range(seats):
        batch = Batch(game, seats=[seat], frame_skip=recorder.SKIP, observation=observation, setup=setup)
        batch.reset(5)
        steps = (batch.step([recorder.action(step, batch.spec)]) for step in range(recorder.STEPS))
        expected.append([observations[0, 0].copy() for observations, _, _ in steps])
    seen = [np.load(file) for file in Path().glob("seen-*.npy")]
    assert len(seen) == 2
    # No bot is shown tick 0 on the wire, so in BotStrikes its view starts to turn a tick later.
    assert all(any(np.array_equal(one[1:], other[1:]) for other in expected) for one in seen)


def test_the_tutorials_first_bot_plays():
    bot = python("examples/tutorial/first.py")
    assert {game["end"] for game in duel("sshfighter", bot, "easy", {})["games"]} <= {"ko", "time"}


@pytest.mark.parametrize("language", ["Go", "Python"])
def test_the_example_fighters_beat_the_weakest_house_bot(language):
    script = python("examples/sshfighter/bot.py", "--identity=none BOT@arenad")
    bot = built("fightbot", "BOT@arenad") if language == "Go" else script
    assert duel("sshfighter", bot, "easy", {})["bots"][0]["wins"] > 0


@pytest.mark.parametrize("language", ["Go", "Python"])
def test_the_example_crewmates_do_tasks(language):
    bot = built("crewbot") if language == "Go" else python("sdk/python/examples/crewmate.py")
    setup = SHORT_CREW | {
        "maxTicks": 900,
        "killCooldownTicks": 250,
        "tasksPerPlayer": 2,
        "voteTimerTicks": 200,
    }
    duel("crewrift", bot, "easy", setup)
    # The bot has the first seat of its side, and house bots the rest.
    crew = {min(deal["seat"] for deal in events("deal") if deal["role"] == "crew")}
    assert crew & {task["seat"] for task in events("task")}


def test_a_duel_waits_for_a_model():
    duel("crewrift", python("sdk/python/tests/thinker.py", "0.2"), "easy", SHORT_CREW | {"maxTicks": 30})
    assert {"do tasks", "patrol"} <= set(Path("answers").read_text().splitlines())


@pytest.mark.parametrize("language", ["Go", "Python"])
def test_the_example_shooters_answer_every_tick(language):
    go = language == "Go"
    bot = built("botstrikes", "-token {token}") if go else python("sdk/python/examples/hunter.py", "{token}")
    report = duel("botstrikes", bot, "low", SHORT_SHOOT)
    assert report["ticks"] > 700 and report["bots"][0]["health"]["droppedInputs"] == 0
