"""Whether this machine's git and SQLite will do. While either will not, nothing else can run."""

from neuro_decisions.git import release
from neuro_decisions.store import sql
from neuro_decisions.upkeep.checkup import OK, PROBLEM, Checkup


def _finding(check: str, version: str, refusal: str | None) -> Checkup:
    return Checkup(check, PROBLEM, *refusal.split("\n")) if refusal else Checkup(check, OK, version)


def findings() -> list[Checkup]:
    git = release.installed()
    return [
        _finding("git", git, release.refusal(git)),
        _finding("sqlite", sql.VERSION, sql.refusal()),
    ]
