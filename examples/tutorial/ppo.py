"""What the three training examples share: stock PPO on a batch, a test, the export and the upload."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from arenad import Policy
from arenad.sb3 import Scores, VecEnv
from arenad.vector import VectorEnv
from stable_baselines3 import PPO

TEST_SEED = 10**9  # far from those of training
REPORT_SECONDS = 10


class Trainer:
    """One policy, and the command line that every example takes."""

    def __init__(self, game: str, seconds: float, envs: int, **settings: Any) -> None:
        """seconds is the default for --seconds. The settings are PPO's."""
        parser = argparse.ArgumentParser(description=f"Train a policy for {game}, and export it.")
        parser.add_argument("--seconds", type=float, default=seconds, help="of CPU time (%(default)s)")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--out", type=Path, help=f"the file to write ({game}-N.onnx, for an unused N)")
        parser.add_argument("--submit", metavar="ssh://NAME@HOST:PORT", help="the arena to host it on")
        parser.add_argument("-i", "--identity", help="your private key file there")
        self.args = parser.parse_args()
        if self.args.out and not self.args.out.parent.is_dir():
            parser.error(f"there is no folder {self.args.out.parent}")
        self.game = game
        self.envs = envs
        self.settings = settings
        self.model: Any = None
        torch.set_num_threads(1)  # more only slow a small network down

    def learn(self, share: float, **options: Any) -> None:
        """Train for a share of --seconds, in a VecEnv with these options."""
        self.env = VecEnv(self.game, self.envs, **options)
        if self.model is None:
            self.model = PPO("MlpPolicy", self.env, seed=self.args.seed, device="cpu", **self.settings)
        else:
            self.env.seed(self.args.seed + self.model.num_timesteps)
            self.model.set_env(self.env)
            self.model.ep_info_buffer = None  # forgets the earlier matches' rewards
        self._name = options.get("task") or self.game
        self.go_on(share)

    def go_on(self, share: float, opponent: str | Policy | None = None) -> None:
        """Train for another share of --seconds in the same matches, perhaps against somebody new."""
        if opponent is not None:
            self.env.opponent = opponent
        end = time.process_time() + share * self.args.seconds
        while (now := time.process_time()) < end:
            while time.process_time() < min(end, now + REPORT_SECONDS):
                self.model.learn(1, reset_num_timesteps=False)  # one rollout, and the update from it
            self._report()

    def _report(self) -> None:
        rewards = [episode["r"] for episode in self.model.ep_info_buffer]
        line = f"{self._name}: {self.model.num_timesteps:,} steps"
        if rewards:
            line += f", reward {np.mean(rewards):.2f}, wins {np.mean(self.model.ep_success_buffer):.0%}"
        print(line, flush=True)

    def freeze(self) -> Scores:
        """A copy of the policy as it is now."""
        return Scores(self.model, self.env.spec)

    def test(self, matches: int, opponent: str, **options: Any) -> None:
        """Play new matches as a hosted policy does: always the legal action with the best score."""
        scores = self.freeze()
        env = VectorEnv(self.game, matches, opponent, autoreset_mode="Disabled", **options)
        observations, _ = env.reset(seed=TEST_SEED)
        while not env.batch.dones.all():
            observations, *_ = env.step(scores.choose(observations, env.action_masks()))
        print(f"It wins {(env.batch.outcomes > 0).mean():.0%} of {matches} matches against {opponent}.")

    def publish(self) -> None:
        """Export the policy, and submit it if there is an arena."""
        path = self.args.out or _unused_name(self.game)
        self.freeze().export(path)
        command = ["hosted", "submit", self.game]
        print(f"Wrote {path}. To host it: ssh HOST {' '.join(command)} < {path}", flush=True)
        if self.args.submit:
            key = ["-i", self.args.identity, "-oIdentitiesOnly=yes"] if self.args.identity else []
            ssh = ["ssh", "-T", *key, "--", self.args.submit]
            with path.open("rb") as file:
                sys.exit(subprocess.call([*ssh, *command, "--no-wait"], stdin=file))


def _unused_name(game: str) -> Path:
    number = 1
    while Path(f"{game}-{number}.onnx").exists():
        number += 1
    return Path(f"{game}-{number}.onnx")
