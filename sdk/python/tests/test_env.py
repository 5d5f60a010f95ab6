import gymnasium
import numpy as np
import pytest
from arenad.env import Env, ParallelEnv
from gymnasium.utils.env_checker import check_env

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("SSHFighter", {"opponent": "medium"}),
        ("SSHFighter", {"opponent": lambda observation: 1, "seat": 1}),
        ("Crewrift", {"frame_skip": 400}),
        ("Crewrift", {"observation": "pixels"}),
        ("BotStrikes", {"frame_skip": 100}),
    ],
)
def test_gymnasiums_checker_passes(name, options):
    with gymnasium.make(f"arenad/{name}-v0", **options) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("game", ["sshfighter", "crewrift", "botstrikes"])
def test_a_whole_match_stays_in_its_space(game):
    env = Env(game, frame_skip=32, setup={"rounds": 1} if game == "botstrikes" else {})
    env.action_space.seed(1)
    env.reset(seed=1)
    done = False
    while not done:
        observation, _, done, _, info = env.step(env.action_space.sample())
        assert observation in env.observation_space
    result = info["result"]
    assert (info["outcome"] == 1) == (result["winner"] == result["seats"][0]["side"])


def test_a_self_play_opponent_sees_its_own_side_and_can_win():
    def brawler(observation):
        seen = dict(zip(spec.features, observation, strict=True))
        assert seen["side_a"] == 1
        return spec.actions.index("kick" if seen["gap"] < 0.4 else "forward")

    env = Env("sshfighter", opponent=brawler, seat=1, frame_skip=4)
    spec = env.batch.spec
    start, _ = env.reset(seed=3)
    state = env.save()
    while not (step := env.step(0))[2]:
        pass
    assert step[4]["outcome"] == -1
    assert np.array_equal(env.restore(state), start) and not env.step(0)[2]


def test_the_parallel_environment_plays_some_seats_to_the_end():
    env = ParallelEnv("crewrift", seats=[2, 5], frame_skip=24, setup={"maxTicks": 100})
    observations, infos = env.reset(seed=1)
    assert env.agents == list(observations) == list(infos) == ["seat_2", "seat_5"]
    with pytest.raises(ValueError, match="no agent 'seat_0'"):
        env.step({"seat_0": 0})
    while env.agents:
        observations, rewards, ended, truncated, infos = env.step({"seat_2": 3})
        assert all(observations[agent] in env.observation_space(agent) for agent in rewards)
    assert all(ended.values()) and not any(truncated.values())
    assert infos["seat_5"]["result"]["end"] == "time"
