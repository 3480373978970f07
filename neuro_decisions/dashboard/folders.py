"""Which folders hold decisions in force, and how stale those are."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from neuro_decisions.dashboard.board import condition_of
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.paths import literal_prefix

MOST_FOLDERS = 600
_DEEPEST = 24
_TOP_LEVEL = "*"  # the glob for the files that are in no folder


class Folder(NamedTuple):
    path: str  # with a closing slash
    name: str  # from the folder shown above it
    counts: Counter[str]  # by condition, of the decisions anywhere beneath it
    children: list["Folder"]


@lru_cache(4096)
def _lineage(folder: str) -> tuple[str, ...]:
    names = folder.split("/")[:_DEEPEST]
    return tuple("/".join(names[: n + 1]) + "/" for n in range(len(names))) if folder else ()


def _folders_of(decision: Decision) -> set[str]:
    files = [*decision.files, *filter(None, [decision.path])]
    homes = {path.rpartition("/")[0] for path in files}
    found = {_TOP_LEVEL} if "" in homes else set()
    for prefix in map(literal_prefix, decision.areas):
        parent, _, name = prefix.rpartition("/")
        plain = name and "." not in name and prefix in (a.strip("/") for a in decision.areas)
        homes.add(prefix if plain else parent)
    return found.union(*map(_lineage, homes))


def _parent(path: str) -> str:
    return path[: path.rstrip("/").rfind("/") + 1]


def folder_tree(decisions: Iterable[Decision]) -> tuple[list[Folder], int]:
    """The top folders, the fullest first, and how many small ones were left out."""
    held: defaultdict[str, list[str]] = defaultdict(list)
    for decision in decisions:
        if decision.status in IN_FORCE:
            condition = condition_of(decision)
            for folder in _folders_of(decision):
                held[folder].append(condition)
    # A folder holds no less than any beneath it, so it is never left out while they are shown.
    shown = sorted(held, key=lambda path: (-len(held[path]), path))[:MOST_FOLDERS]
    beneath: defaultdict[str, list[str]] = defaultdict(list)
    for path in shown:
        beneath[_parent(path)].append(path)

    def built(path: str, above: str) -> Folder:
        # src/main/java/ is one line when the outer two add nothing.
        while len(beneath[path]) == 1 and len(held[beneath[path][0]]) == len(held[path]):
            path = beneath[path][0]
        name = "(top level)" if path == _TOP_LEVEL else path.removeprefix(above)
        return Folder(path, name, Counter(held[path]), [built(p, path) for p in beneath[path]])

    return [built(path, "") for path in beneath[""]], len(held) - len(shown)
