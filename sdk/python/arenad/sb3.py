"""For Stable-Baselines3: a vector environment on one batch, and export to ONNX."""

import copy
import os
import time
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from .native import Observation, Policy, Spec
from .spaces import Info
from .vector import VectorEnv

Indices = int | Iterable[int] | None


class VecEnv(vec_env.VecEnv):
    """One seat in each of many matches. The arguments are those of arenad.env.Env.

    The info of a match's last step has outcome, result, terminal_observation and, as from a Monitor, episode.
    """

    def __init__(self, game: str, num_envs: int = 1, **options: Any) -> None:
        self.env = VectorEnv(game, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self.spec = self.env.batch.spec
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self.metadata = self.env.metadata
        self._returns = np.zeros(num_envs)
        self._lengths = np.zeros(num_envs, np.int64)
        self._began = time.monotonic()

    @property
    def opponent(self) -> str | Policy:
        """A house level or a policy. A new one plays from the next step."""
        return self.env.opponent

    @opponent.setter
    def opponent(self, opponent: str | Policy) -> None:
        self.env.opponent = opponent

    def reset(self) -> Observation:
        observations, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        self._returns[:] = 0
        self._lengths[:] = 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        rewards, dones, endings = self.env.advance(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for match, ending in endings.items():
            ending["terminal_observation"] = ending.pop("final_obs")
            ending["TimeLimit.truncated"] = False
            ending["is_success"] = ending["outcome"] > 0
            ending["episode"] = {
                "r": float(self._returns[match]),
                "l": int(self._lengths[match]),
                "t": time.monotonic() - self._began,
            }
            infos[match] = ending
        self._returns[dones] = 0
        self._lengths[dones] = 0
        return self.env.observe(), rewards, dones, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [self.env.batch.render(match) for match in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"the matches share one {attr_name}, so it cannot be set for some of them")
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any) -> list[Any]:
        """Call a method of the VectorEnv that has an answer for each match, such as action_masks."""
        answers = getattr(self.env, method_name)(*args, **kwargs)
        return [answers[match] for match in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]


class Scores(torch.nn.Module):
    """A frozen copy of a PPO or A2C model's policy: from observations, a score for each of spec.actions."""

    def __init__(self, model: Any, spec: Spec) -> None:
        super().__init__()
        policy = model.policy
        layers = (policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
        self.layers = copy.deepcopy(torch.nn.Sequential(*layers)).cpu().eval()
        self.spec = spec
        self.is_image = policy.normalize_images and len(spec.shape) == 3
        self.matrix = torch.from_numpy(spec.score_matrix())
        self.options = {"observation": spec.observation, "actions": spec.action_set}
        env = model.get_env()  # a model that was loaded has none, unless it was given one
        if env is not None and env.has_attr("hosted_options"):
            self.options = env.get_attr("hosted_options", 0)[0]

    def forward(self, observations: Any) -> Any:
        logits = self.layers(observations / 255 if self.is_image else observations)
        return logits @ self.matrix if self.spec.factors else logits

    def choose(self, observations: Observation, legal: NDArray[np.bool_] | bool = True) -> NDArray[Any]:
        """The actions that it takes as a hosted policy, in the form of the action space."""
        with torch.no_grad():
            scores = self(torch.from_numpy(observations).float()).numpy()
        best = np.where(legal, scores, -np.inf).argmax(axis=-1)
        if self.spec.factors:
            return np.stack(np.unravel_index(best, self.spec.factors), axis=-1)
        return np.asarray(best)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `hosted submit` and `arenad duel` take, with their options as its metadata."""
        import onnx  # only the export needs it

        example = torch.zeros(1, *self.spec.shape)
        with warnings.catch_warnings():
            # The exporter that it recommends is slower, and writes source paths into the file.
            warnings.simplefilter("ignore", DeprecationWarning)
            torch.onnx.export(
                self, (example,), path, input_names=["observation"], output_names=["scores"], dynamo=False
            )
        network = onnx.load(path)
        onnx.helper.set_model_props(network, {f"arenad.{name}": text for name, text in self.options.items()})
        onnx.save(network, path)
