"""Where this installation's console scripts are, for callers whose PATH may lack them."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from neuro_decisions.errors import DecisionsError


def program_path(name: str) -> str:
    """The absolute path of one of our console scripts, with forward slashes."""
    folders = [
        os.path.dirname(os.path.realpath(sys.argv[0])),
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
        *os.get_exec_path(),
    ]
    found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    if found is None:
        raise DecisionsError(f"{name} is not installed; reinstall neuro-decisions with pip or uv")
    return Path(found).absolute().as_posix()


def can_start(program: str) -> bool:
    """Whether a path, or a name on PATH, leads to a script whose interpreter is still there."""
    found = shutil.which(program)
    if found is None:
        return False
    with open(found, "rb") as file:
        first = file.readline(4096)
    words = first[2:].split() if first.startswith(b"#!") else []
    return not words or os.path.exists(words[0])
