import os
import subprocess
import sys

import pytest
from _arenad_core.reconnect import Unreachable
from botstrikes import Action, Agent, ChatLine, Closed, Invitations, Scope, SDKError, run


class Talker:
    def __init__(self, agent):
        self.agent, self.ticks, self.heard = agent, [], []

    def act(self, observation):
        if len(self.ticks) == 5:
            self.agent.say(f"¡hola de {observation.seat}!", Scope.ALL)
        self.ticks.append(observation.tick)
        self.heard += observation.messages()
        return Action(forward=1, yaw=observation.yaw)


def test_two_agents_play_every_tick_of_a_lockstep_match(host):
    tokens = host("--ai-players=2", "--lockstep", "--deadline=1m", "--seconds=2")
    with Agent() as first, Agent("kiln") as second:
        first.connect((tokens / "ai-1.token").read_bytes())
        second.connect((tokens / "ai-2.token").read_bytes())
        players = [(agent, Talker(agent)) for agent in (first, second)]
        run(players)
        with pytest.raises(Closed):
            first.observe()
    for _, talker in players:
        assert talker.ticks[:128] == list(range(1, 129))
        assert sorted(talker.heard) == [ChatLine(seat, Scope.ALL, f"¡hola de {seat}!") for seat in (0, 1)]


def test_a_bot_plays_match_after_match_and_waits_for_an_arena_that_is_away(host, monkeypatch):
    monkeypatch.setattr("_arenad_core.reconnect._FIRST_PAUSE_SECONDS", 0.001)
    monkeypatch.setattr("botstrikes.arena._LOST", None)  # unlike an arena, a table cannot say why it ended
    answers = iter(["table", "away", "away", "table"])

    def ask(_):
        if next(answers) == "away":
            raise Unreachable("refused")
        tokens = host("--ai-players=1", "--house=1", "--lockstep", "--deadline=1m", "--seconds=0.5")
        return (tokens / "ai-1.token").read_bytes()

    monkeypatch.setattr(Invitations, "_ask", ask)
    talkers = Invitations("ssh://BOT@127.0.0.1", "key", matches=2).play(Talker)
    assert [talker.ticks[:32] for talker in talkers] == [list(range(1, 33))] * 2


def test_mistakes_are_named(host):
    token = (host() / "ai-1.token").read_bytes()
    with Agent() as agent:
        for mistake, words in [
            (agent.observe, "not connected"),
            (lambda: agent.connect(b""), "this has 0"),
            (lambda: Agent("crucible").connect(token), "another map"),
            (lambda: Agent("cinta.bsm").connect(token), "no map file"),
            (lambda: agent.connect(token) or agent.say("x" * 121), "1 to 120 bytes"),
            (lambda: agent.say("a\0b"), "zero"),
            (lambda: agent.act(Action(weapon=-1)), "no weapon"),
            (lambda: Agent().connect(token), "spent"),
        ]:
            with pytest.raises(SDKError, match=words):
                mistake()
        assert agent.observe().joined
    with pytest.raises(SDKError, match="destroyed"):
        agent.observe()
    with pytest.raises(AttributeError):
        Action().froward = 1


def test_a_missing_library_gets_the_command_that_builds_it(tmp_path):
    environment = os.environ | {"BOTSTRIKES_AGENT_LIB": str(tmp_path / "none.so")}
    command = [sys.executable, "-c", "import botstrikes; botstrikes.Agent()"]
    output = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "go build -buildmode=c-shared" in output.stderr
