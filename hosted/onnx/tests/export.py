"""Writes ../testdata/networks.zip: networks as their libraries export them, and onnxruntime's answers.

Needs torch, onnx, onnxscript, onnxruntime and stable-baselines3. With a path it writes there, with the
weights and observations of another seed, for `go test -networks PATH`.
"""

import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import onnxruntime
import stable_baselines3 as sb3
import torch
from torch import nn

FEATURES, ACTIONS, UNITS, STEPS = 12, 5, 6, 12
PIXELS = (1, 36, 36)


class Spaces(gymnasium.Env):
    def __init__(self, observations):
        self.observation_space = observations
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)


class Deterministic(nn.Module):
    def __init__(self, policy):
        super().__init__()
        self.policy = policy

    def forward(self, observation):
        return self.policy(observation, deterministic=True)


class Recurrent(nn.Module):
    def __init__(self, kind, **options):
        super().__init__()
        self.core = kind(FEATURES, UNITS, **options)
        self.head = nn.Linear(UNITS * (2 if options.get("bidirectional") else 1), ACTIONS)

    def forward(self, observation, *state):
        out, state = self.core(observation.unsqueeze(0), state if len(state) == 2 else state[0])
        return self.head(out.squeeze(0)), out.sum(-1), *(state if isinstance(state, tuple) else [state])


class Cell(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.cell = kind(FEATURES, UNITS)
        self.head = nn.Linear(UNITS, ACTIONS)

    def forward(self, observation, *state):
        state = self.cell(observation, state if len(state) == 2 else state[0])
        state = state if isinstance(state, tuple) else (state,)
        return self.head(state[0]), *state


class Handmade(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(4, 4)
        self.attention = nn.MultiheadAttention(4, 2, batch_first=True)
        self.head = nn.Linear(16, ACTIONS)

    def forward(self, x):
        rows = x.view(-1, 3, 4)
        attended = self.attention(rows, rows, rows)[0].flatten(1)
        looked_up = self.embedding((x[:, 0].abs() * 3.9).long())
        scores = self.head(torch.cat([attended, looked_up], 1)) + x.flip(1)[:, 1:11:2].clamp(-0.5, 0.5)
        scores = (
            scores / nn.functional.normalize(x).abs().amax(1, keepdim=True) - x.mean(1, keepdim=True) ** 2
        )
        return scores.masked_fill(x[:, -ACTIONS:] > 0.5, -1e3)


def dense():
    layers = [nn.Linear(FEATURES, UNITS), nn.BatchNorm1d(UNITS), nn.LayerNorm(UNITS), nn.Dropout()]
    for activation in (
        nn.ReLU,
        nn.GELU,
        nn.SiLU,
        nn.ELU,
        nn.LeakyReLU,
        nn.Softplus,
        nn.Mish,
        nn.PReLU,
        nn.SELU,
        nn.Hardswish,
        nn.Hardsigmoid,
        nn.Softsign,
        nn.Tanh,
    ):
        layers += [nn.Linear(UNITS, UNITS), activation(), nn.LayerNorm(UNITS)]
    return nn.Sequential(*layers, nn.Linear(UNITS, ACTIONS), nn.LogSoftmax(1))


def convolutional():
    return nn.Sequential(
        nn.ZeroPad2d((1, 0, 0, 1)),
        nn.Conv2d(1, 4, 5, stride=2, padding=1),
        nn.BatchNorm2d(4),
        nn.ReLU(),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        nn.Conv2d(4, 4, (3, 2), groups=2, padding="same"),
        nn.Conv2d(4, 4, 2, dilation=2, padding=1),
        nn.GroupNorm(2, 4),
        nn.AvgPool2d(3, 2, 1, count_include_pad=False),
        nn.AvgPool2d(2, 1),
        nn.Flatten(2),
        nn.Conv1d(4, 8, 3),
        nn.Tanh(),
        nn.AdaptiveAvgPool1d(1),
        nn.Flatten(),
        nn.Linear(8, ACTIONS),
        nn.Softmax(1),
    )


def networks():
    features = Spaces(gymnasium.spaces.Box(-1, 1, (FEATURES,)))
    pixels = Spaces(gymnasium.spaces.Box(0, 255, PIXELS, np.uint8))
    flat, picture = [(1, FEATURES)], [(1, *PIXELS)]
    small = {"policy_kwargs": {"net_arch": [UNITS, UNITS]}}
    yield "sb3-ppo", Deterministic(sb3.PPO("MlpPolicy", features, **small).policy), flat
    yield "sb3-dqn", Deterministic(sb3.DQN("MlpPolicy", features, buffer_size=1, **small).policy), flat
    if len(sys.argv) > 1:  # too large to keep
        yield "sb3-cnn", Deterministic(sb3.PPO("CnnPolicy", pixels).policy), picture
    yield "dense", dense(), flat
    yield "convolutional", convolutional(), picture
    yield "handmade", Handmade(), flat
    yield "lstm", Recurrent(nn.LSTM, num_layers=2), flat + [(2, 1, UNITS)] * 2
    yield "gru", Recurrent(nn.GRU, bidirectional=True), flat + [(2, 1, UNITS)]
    yield "rnn", Recurrent(nn.RNN), flat + [(1, 1, UNITS)]
    yield "lstm-cell", Cell(nn.LSTMCell), flat + [(1, UNITS)] * 2
    yield "gru-cell", Cell(nn.GRUCell), flat + [(1, UNITS)]


def export(network, shapes, exporter):
    options = {"dynamo": exporter == "dynamo"}
    if exporter != "dynamo":
        options["opset_version"] = 17
    if exporter == "batched":
        options["dynamic_axes"] = {"input": {0: "batch"}}
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/policy.onnx"
        torch.onnx.export(
            network.eval(), tuple(map(torch.rand, shapes)), path, input_names=["input"], **options
        )
        model = onnx.load(path)
    # The exporter notes the source line of every node, with its path.
    graph = model.graph
    for part in (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return model.SerializeToString()


def expect(file, shapes, random):
    session = onnxruntime.InferenceSession(file)
    names = [each.name for each in session.get_inputs()]
    state = [np.zeros(shape, np.float32) for shape in shapes[1:]]
    steps = []
    for _ in range(STEPS if len(shapes[0]) == 2 or len(sys.argv) > 1 else 3):
        low, high, unit = (-64, 64, 64) if len(shapes[0]) == 2 else (0, 16, 1)
        observation = (random.integers(low, high, shapes[0]) / unit).astype(np.float32)
        outputs = session.run(None, dict(zip(names, [observation, *state], strict=True)))
        state = outputs[len(outputs) - len(state) :]
        steps.append({"observation": observation.ravel().tolist(), "output": outputs[0].ravel().tolist()})
    return {"shape": shapes[0][1:], "actions": ACTIONS, "steps": steps}


def main():
    torch.manual_seed(len(sys.argv))
    random = np.random.default_rng(len(sys.argv))
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, network, shapes in networks():
            for exporter in ("traced", "batched", "dynamo"):
                try:
                    file = export(network, shapes, exporter)
                except torch.onnx.OnnxExporterError as error:
                    print(f"torch cannot export {name} as {exporter}: {str(error)[:200]}", file=sys.stderr)
                    continue
                for ending, content in (("onnx", file), ("json", json.dumps(expect(file, shapes, random)))):
                    archive.writestr(
                        zipfile.ZipInfo(f"{name}-{exporter}.{ending}"), content, zipfile.ZIP_DEFLATED
                    )
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "testdata/networks.zip"
    path.write_bytes(written.getvalue())


main()
