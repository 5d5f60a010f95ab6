import numpy as np
import pytest
from arenad import Batch


@pytest.mark.parametrize("task", ["range", "plant", "duel", "team"])
def test_a_task_decides_what_is_left_out(task):
    batch = Batch("botstrikes", 2, task=task, setup={"seconds": 1})
    assert (batch.spec.observation, batch.spec.action_set, batch.frame_skip) == ("senses", "aim", 4)
    batch.reset()
    assert [batch.step([0, 0])[2].all() for _ in range(16)] == [False] * 15 + [True]
    assert Batch("botstrikes", task=task, frame_skip=2, seats="all").frame_skip == 2


def test_factors_name_the_same_actions_as_indexes_and_scores():
    spec = Batch("botstrikes", action_set="aim").spec
    choices = [1, 2, 4, 1]
    assert spec.actions[spec.action_index(choices)] == "forward+yaw(-10)+pitch(2.5)+fire"
    logits = np.concatenate([np.eye(n)[choice] for n, choice in zip(spec.factors, choices, strict=True)])
    assert (logits @ spec.score_matrix()).argmax() == spec.action_index(choices)
