import math

import pytest
from botstrikes import Action, Closed, Gym, Key, Phase, Progress, SDKError, Weapon
from examples.hunter import Hunter


def test_every_key_and_field_crosses_over():
    with Gym() as gym:
        first, _ = gym.reset(players=2)
        assert (first.joined, first.alive, first.health, first.rifle.magazine) == (True, True, 100, 30)
        assert (first.round.phase, first.bomb.site_count) == (Phase.WARMUP, 2)
        assert list(first.bomb.sites[0].min) == [-369, 0, 126]
        assert first.roster[1].team == 2 and first.position == first.player.position
        keys = {key.name.lower(): key for key in Key if key >= Key.JUMP}
        actions = [(Action(**{name: True}), key) for name, key in keys.items()] + [
            (Action(forward=1, right=-1), Key.FORWARD | Key.LEFT),
            (Action(forward=-1, right=1, yaw=90, pitch=-10, weapon=Weapon.KNIFE), Key.BACK | Key.RIGHT),
        ]
        for action, held in actions:
            for _ in range(20):
                (seen, _), _, _ = gym.step([action, Action()])
            assert seen.motor.buttons == held
        assert (seen.yaw, seen.pitch, seen.weapon) == (90, -10, Weapon.KNIFE)
        assert "health=100.0" in repr(seen)


def test_steering_follows_the_path():
    with Gym() as gym:
        (seen,) = gym.reset(players=1)
        goal = (-31.9, 0, 17.6)
        corners = gym.path(seen.position, goal)
        assert len(corners) > 2 and not gym.visible(seen.eye, goal) and gym.path(goal, (999, 0, 0)) == []
        for _ in range(64 * 60):
            action, progress = gym.steer(seen, goal)
            if progress != Progress.MOVING:
                break
            (seen,), _, _ = gym.step([action])
        assert progress == Progress.ARRIVED and math.dist(seen.position, corners[-1]) < 1


def test_the_example_fights_and_a_seed_repeats():
    def play():
        with Gym() as gym:
            observations, done, total = gym.reset(seed=3, players=2, warmup_seconds=1, seconds=45), False, 0
            hunters = [Hunter(gym), Hunter(gym)]
            while not done:
                observations, rewards, done = gym.step(
                    [h.act(o) for h, o in zip(hunters, observations, strict=True)]
                )
                total += abs(rewards[0])
            with pytest.raises(Closed):
                gym.step([Action()] * 2)
            assert total > 0 and sum(hunter.kills for hunter in hunters) > 0
            return gym.result(), tuple(observations[0].position)

    assert play() == play()


def test_mistakes_are_named():
    with Gym() as gym:
        for mistake, words in [
            (gym.result, "not been reset"),
            (lambda: gym.step([]), "not been reset"),
            (lambda: gym.reset(plaiers=2), "plaiers"),
            (lambda: gym.reset(house={1: "godlike"}), "godlike"),
            (lambda: gym.reset(players=2) and gym.step([Action()]), "2 seats"),
            (lambda: gym.say(2, "hi"), "no seat 2"),
            (lambda: gym.point("nowhere"), "no point"),
        ]:
            with pytest.raises(SDKError, match=words):
                mistake()
