"""`go test ./sdk/c` runs these with a fresh library, and with ARENAD naming the program."""

import os
import subprocess

import pytest


@pytest.fixture
def host(tmp_path):
    """Starts `arenad host botstrikes`, and returns the folder of its tokens."""
    started = []

    def start(*flags):
        tokens = tmp_path / f"tokens{len(started)}"
        command = [
            os.environ["ARENAD"],
            "host",
            "botstrikes",
            "--listen=127.0.0.1:0",
            f"--tokens={tokens}",
            *flags,
        ]
        started.append(
            subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
        )
        assert any("Ctrl-C" in line for line in started[-1].stderr)
        return tokens

    yield start
    for process in started:
        process.kill()
        process.communicate()
