"""Which git is on PATH, and whether it will do."""

import os
import re

from neuro_decisions.git import process

OLDEST = (2, 30)


def installed() -> str:
    """Such as `2.39.5`, or `2.47.1.windows.2`."""
    said = process.decode(process.Started(["version"], os.environ).finish()[1])
    return said.removeprefix("git version ").strip()


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def refusal(version: str) -> str | None:
    """The cause and the way out, if it is too old."""
    if not () < numbers(version) < OLDEST:
        return None
    return (
        f"git {version} is too old: neuro-decisions needs {OLDEST[0]}.{OLDEST[1]} or later.\n"
        "Upgrade git, or put a newer one first on PATH"
    )
