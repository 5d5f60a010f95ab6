"""Builds the C library into the wheel. The rest is in pyproject.toml."""

# setuptools comes without types.
# mypy: disable-error-code="import-untyped, misc"

import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

PACKAGE = Path(__file__).absolute().parent
sys.path.insert(0, str(PACKAGE))

from _arenad_core.library import NAME, VARIABLE  # noqa: E402


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        checkout = PACKAGE.parents[1]
        # An editable install loads the library from the checkout.
        folder = checkout / "build" if self.editable_mode else Path(self.build_lib).absolute() / "botstrikes"
        if ready := os.environ.get(VARIABLE):
            if not self.editable_mode:
                shutil.copy(ready, folder / NAME)
        elif shutil.which("go") and (checkout / "go.mod").exists():
            command = ["go", "build", "-buildmode=c-shared", "-o", str(folder / NAME), "./sdk/c"]
            subprocess.run(command, cwd=checkout, env=os.environ | {"CGO_ENABLED": "1"}, check=True)
        else:
            sys.exit(f"Building {NAME} needs Go, a C compiler and arenad's source. Or set {VARIABLE} to one.")


class WithMachineCode(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(distclass=WithMachineCode, cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython})
