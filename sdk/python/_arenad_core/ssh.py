"""Reaching an arena with the user's own ssh."""

import os
from pathlib import Path

FAILED = 255  # the exit status of ssh itself, and not of the command that it ran

# Without these, ssh offers the agent's keys first, and the user's default ones too.
_ONE_KEY = ["-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oIdentityFile=none"]


def command(address: str, identity: str | os.PathLike[str] | None, *words: str) -> list[str]:
    """Playing marks a key as a bot's, so the user's own keys are never offered."""
    options = ["-oPubkeyAuthentication=no"]
    if identity is not None:
        options = ["-i", str(Path(identity).expanduser().resolve(strict=True)), *_ONE_KEY]
    return ["ssh", "-T", "-oStrictHostKeyChecking=accept-new", *options, "--", address, *words]
