import os
import shutil
import subprocess
import sys
from pathlib import Path


def test_the_wheel_carries_the_library(tmp_path):
    source = shutil.copytree(Path(__file__).parents[1], tmp_path / "source", ignore=lambda *_: ["build"])
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("arenad-*-py3-none-*.whl")
    assert not wheel.name.endswith("-any.whl")
    subprocess.run([*pip, "install", *offline, "--target", tmp_path / "site", wheel], check=True)

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "BOTSTRIKES_AGENT_LIB": ""}
    program = "import arenad, botstrikes; botstrikes.Gym().reset(); arenad.Batch('crewrift').reset()"
    subprocess.run([sys.executable, "-c", program], env=environment, cwd=tmp_path, check=True)
    assert (tmp_path / "site/arenad/py.typed").exists()
