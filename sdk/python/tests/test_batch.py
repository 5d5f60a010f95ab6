import numpy as np
import pytest
from arenad import Batch, SDKError
from arenad.crewrift import Button, action_of, mask_of


def test_a_step_fills_the_same_arrays_and_a_finished_match_is_followed_by_another():
    batch = Batch("sshfighter", 4, house="hard", picks=["MEN"], rotate=True, frame_skip=8)
    first = batch.reset(seed=np.int64(7))
    assert first.shape == (4, 1, len(batch.spec.features)) and batch.result(2) is None
    total = 0.0
    while not batch.dones[2]:
        observations, rewards, _ = batch.step(np.zeros(4, np.uint8))
        total += rewards[2, 0]
    assert observations is first
    assert batch.outcomes[2, 0] == -1 and total == pytest.approx(-3, abs=0.3)
    assert observations[2, 0, batch.spec.features.index("you.hp")] == 1
    assert "MEN" in [seat["role"] for seat in batch.result(2)["seats"]]


def test_one_state_tries_every_action_at_once():
    live = Batch("sshfighter", seats="all", frame_skip=30)
    live.reset()
    for _ in range(4):
        live.step([1, 0])
    actions = live.spec.actions
    search = Batch("sshfighter", len(actions), seats="all", frame_skip=30)
    search.reset()
    assert (search.restore(live.save()) == live.observations).all()
    _, rewards, _ = search.step([[action, 0] for action in range(len(actions))])
    assert rewards[actions.index("kick"), 0] == pytest.approx(0.13) and rewards[0, 0] == 0


def test_masks_and_actions_go_there_and_back():
    names = Batch("crewrift").spec.actions
    assert [action_of(mask_of(action)) for action in range(len(names))] == list(range(27))
    assert names[action_of(Button.UP | Button.LEFT | Button.A | Button.SELECT)] == "up+left+a"


def test_mistakes_are_named():
    batch = Batch("sshfighter", 2)
    for mistake, words in [
        (lambda: batch.step([0, 0]), "not been reset"),
        (lambda: (batch.reset(), batch.step([0, 2**32])), "no action 4294967296"),
        (lambda: batch.step([0.5, 1]), "integers of shape"),
        (lambda: batch.step([0, 0, 0]), "integers of shape"),
        (lambda: batch.save(2), "no match 2"),
        (lambda: Batch("fighter"), "sshfighter"),
        (lambda: Batch("crewrift", setup={"maxTick": 1}), "maxTicks"),
        (lambda: Batch("botstrikes", frame_skip=0), "frame skip"),
        (lambda: mask_of(27), "no action 27"),
        (lambda: (batch.close(), batch.reset()), "destroyed"),
    ]:
        with pytest.raises((SDKError, ValueError), match=words):
            mistake()


def test_named_choices_are_checked_and_plain_actions_are_all_legal():
    batch = Batch("sshfighter", 3, seats="all", action_set="buttons", reward="game")
    batch.reset()
    masks = batch.action_masks()
    assert batch.spec.action_set == "buttons" and masks.shape == (3, 2, 16) and masks.all()
    for option, words in {"action_set": "action set", "reward": "reward", "task": "starter tasks"}.items():
        with pytest.raises(SDKError, match=words):
            Batch("sshfighter", **{option: "nonsense"})
