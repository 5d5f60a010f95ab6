import copy
import importlib
import pickle
import subprocess
import sys
import types

import gymnasium
import numpy as np
import pytest
from arenad import Batch, Batched, SDKError
from arenad.env import Env, ParallelEnv
from arenad.vector import VectorEnv

GAMES = ["sshfighter", "crewrift", "botstrikes"]
FAST = {"opponent": "hard", "frame_skip": 64}


def trace(env, steps=40):
    return np.array([env.step(step % 7)[0] for step in range(steps)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_make_vec_is_native_and_ends_matches_as_gymnasiums_own_does(mode):
    name = "arenad/SSHFighter-v0"
    native = gymnasium.make_vec(name, 3, autoreset_mode=mode, **FAST)
    reference = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **FAST)
    assert isinstance(native, VectorEnv) and native.observation_space == reference.observation_space
    assert np.array_equal(native.reset(seed=5)[0], reference.reset(seed=5)[0])
    idle = np.zeros(3, int)
    while not (ours := native.step(idle))[2].any():
        assert np.array_equal(ours[0], reference.step(idle)[0])
    theirs = reference.step(idle)
    ended = ours[2].argmax()
    assert np.array_equal(ours[2], theirs[2]) and np.allclose(ours[1], theirs[1])
    assert ours[4].keys() == theirs[4].keys()
    if mode == "SameStep":
        assert np.array_equal(ours[4]["final_obs"][ended], theirs[4]["final_obs"][ended])
    else:
        assert np.array_equal(ours[0], theirs[0]) and ours[4]["outcome"][ended] == -1
        ours = native.step(idle)
        assert (ours[1][ended], ours[2][ended]) == (0, False)
    assert np.array_equal(ours[0][ended], Env("sshfighter").reset(seed=5 + int(ended) + 3)[0])


def test_a_reset_mask_leaves_the_other_matches_alone():
    env = VectorEnv("sshfighter", 2, autoreset_mode="Disabled", **FAST)
    start = env.reset(seed=1)[0]
    later = env.step([1, 1])[0]
    now = env.reset(seed=[1, None], options={"reset_mask": np.array([True, False])})[0]
    assert np.array_equal(now, [start[0], later[1]])


def test_the_stable_baselines_environment_reports_each_ending(monkeypatch):
    class Base:
        def __init__(self, num_envs, *spaces):
            self.num_envs, self._seeds = num_envs, [7, 8]

        def _reset_seeds(self):
            self._seeds = [None, None]

    space = types.SimpleNamespace
    monkeypatch.setitem(sys.modules, "torch", space(nn=space(Module=object)))
    monkeypatch.setitem(sys.modules, "stable_baselines3.common", space(vec_env=space(VecEnv=Base)))
    env = importlib.import_module("arenad.sb3").VecEnv("sshfighter", 2, **FAST)
    assert env.spec.id == "sshfighter"  # for VecMonitor
    single = Env("sshfighter", **FAST)
    assert np.array_equal(env.reset()[1], single.reset(seed=8)[0])
    rewards, done = [], False
    while not done:
        last, reward, done, _, _ = single.step(0)
        rewards.append(reward)
        env.step_async(np.zeros(2, int))
        observations, _, dones, infos = env.step_wait()
    assert dones[1] and np.array_equal(infos[1]["terminal_observation"], last)
    assert (infos[1]["episode"]["r"], infos[1]["episode"]["l"]) == (pytest.approx(sum(rewards)), len(rewards))
    assert np.array_equal(observations[1], single.reset(seed=10)[0])


def test_an_environment_knows_the_options_that_host_its_policy():
    plain = {"frame-skip": "1", "observation": "features", "actions": "buttons"}
    assert Env("sshfighter", seat=1, picks="BYU").hosted_options == plain
    envs = gymnasium.make_vec("arenad/SSHFighter-v0", 2, seat=1, picks=[None, "MEN"], frame_skip=4)
    assert envs.hosted_options == plain | {"frame-skip": "4", "pick": "MEN"}
    shooter = {"frame-skip": "4", "observation": "senses", "actions": "aim"}
    assert Env("botstrikes", task="duel").hosted_options == shooter


def test_a_forked_worker_fails_at_once_with_the_remedy():
    program = "import gymnasium, arenad.env\n"
    program += "gymnasium.make_vec('arenad/SSHFighter-v0', 2, 'async', {'context': 'fork'})"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert run.returncode == 1 and '{"context": "spawn"}' in run.stderr


def forward(observation):
    return 1


@pytest.mark.parametrize("before", ["easy", lambda observation: 0])
@pytest.mark.parametrize("after", ["hard", forward, Batched(lambda stack: [1] * len(stack))])
def test_a_new_opponent_plays_as_if_it_had_been_given(before, after):
    changed = gymnasium.make("arenad/SSHFighter-v0", opponent=before, seat=1, frame_skip=8)
    given = Env("sshfighter", after, 1, frame_skip=8)
    changed.reset(seed=2)
    given.reset(seed=2)
    changed.opponent = after
    assert np.array_equal(trace(changed), trace(given))


def test_a_bad_opponent_changes_nothing():
    env = Env("sshfighter", "easy")
    with pytest.raises(SDKError, match="hard"):
        env.opponent = "hardd"
    with pytest.raises(TypeError, match="house level or a policy"):
        env.opponent = 3
    assert env.opponent == "easy"


@pytest.mark.parametrize("game", GAMES)
def test_copies_have_the_same_future(game):
    env = Env(game, frame_skip=8, latency=3)
    pickle.loads(pickle.dumps(env)).reset()
    env.reset(seed=1)
    trace(env)
    env.restore(env.save())
    trace(env, 10)
    state = env.save()
    twin = copy.deepcopy(env)
    assert np.array_equal(trace(twin), trace(env))
    env.restore(state)
    twin.restore(pickle.loads(pickle.dumps(state)))
    assert np.array_equal(trace(twin), trace(env))


@pytest.mark.parametrize("game", GAMES)
def test_frames_keep_their_size_and_move(game):
    env = ParallelEnv(game, render_mode="rgb_array", seats=[0], frame_skip=200)
    env.reset(seed=1)
    first = env.render()
    env.step({})
    env.step({})
    later = env.render()
    assert first.shape == later.shape and first.shape[2] == 3 and first.dtype == np.uint8
    assert later.any() and not np.array_equal(first, later)


def test_latency_is_the_same_as_acting_later():
    late, prompt = (Batch("sshfighter", house="hard", latency=ticks) for ticks in (4, 0))
    actions = np.random.default_rng(1).integers(9, size=300).tolist()
    late.reset(1)
    prompt.reset(1)
    actions = [action if action in (6, 7) else 0 for action in actions]  # none that depends on the facing
    for now, earlier in zip(actions, [0] * 4 + actions, strict=False):
        assert np.array_equal(late.step([now])[0], prompt.step([earlier])[0])


def test_rgb_is_the_pixels_in_colour_and_fits_a_convolutional_policy():
    indexed, coloured = (Env("crewrift", observation=name, frame_skip=600) for name in ("pixels", "rgb"))
    assert coloured.observation_space == gymnasium.spaces.Box(0, 255, (3, 128, 128), np.uint8)
    indexed.reset(seed=1)
    coloured.reset(seed=1)
    indices, planes = indexed.step(0)[0].ravel(), coloured.step(0)[0].reshape(3, -1)
    colours = np.unique(planes, axis=1).shape[1]
    assert 3 < colours == len(set(indices)) == np.unique([indices, *planes], axis=1).shape[1]
