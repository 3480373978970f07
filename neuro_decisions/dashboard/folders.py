"""Which folders hold decisions in force, and how stale those are."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from neuro_decisions.dashboard.board import condition_of
from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.decision import DIRECT, IN_FORCE, Decision
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.search.query import overlaps

MOST_FOLDERS = 600
ORDERS = ("decisions", "stale", "direct")
_DEEPEST = 24
_TOP_LEVEL = "*"  # the glob for the files that are in no folder


class Folder(NamedTuple):
    path: str  # with a closing slash
    name: str  # from the folder shown above it
    counts: Counter[str]  # by condition, of the decisions anywhere beneath it
    children: list["Folder"]

    @property
    def stale(self) -> int:
        """As a percentage."""
        return round(100 * (1 - self.counts["active"] / self.counts.total()))

    def rank(self, order: str) -> tuple[int, int]:
        total = self.counts.total()
        figures = {"decisions": total, "stale": self.stale, "direct": self.counts[DIRECT]}
        return -figures[order], -total


@lru_cache(4096)
def _lineage(folder: str) -> tuple[str, ...]:
    names = folder.split("/")[:_DEEPEST]
    return tuple("/".join(names[: n + 1]) + "/" for n in range(len(names))) if folder else ()


def _holding(files: Iterable[str]) -> set[str]:
    homes = {path.rpartition("/")[0] for path in files}
    return ({_TOP_LEVEL} if "" in homes else set()).union(*map(_lineage, homes))


def _folders_of(decision: Decision) -> set[str]:
    found = _holding((*decision.files, *filter(None, [decision.path])))
    for prefix in map(literal_prefix, decision.areas):
        parent, _, name = prefix.rpartition("/")
        plain = name and "." not in name and prefix in (a.strip("/") for a in decision.areas)
        found.update(_lineage(prefix if plain else parent))
    return found


def _held(decisions: Iterable[Decision]) -> dict[str, list[str]]:
    """The condition of each decision that the list gives for each folder."""
    homes = [(d, _folders_of(d)) for d in decisions if d.status in IN_FORCE]
    held: dict[str, list[str]] = {folder: [] for _, folders in homes for folder in folders}

    @cache
    def within(area: str) -> set[str]:
        start = literal_prefix(area)
        near = (f for f in held if f.startswith(start) or start.startswith(f) or f == _TOP_LEVEL)
        return {folder for folder in near if overlaps(area, folder.rstrip("/"))}

    for decision, own in homes:
        # Neither an area nor a file's former name makes a folder of what is none.
        former = _holding(f.origin for f in decision.watched if f.origin != f.path)
        condition = condition_of(decision)
        for folder in own.union(filter(held.__contains__, former), *map(within, decision.areas)):
            held[folder].append(condition)
    return held


def _parent(path: str) -> str:
    return path[: path.rstrip("/").rfind("/") + 1]


def folder_tree(decisions: Iterable[Decision], order: str) -> tuple[list[Folder], int]:
    """The top folders, in one of ORDERS, and how many small ones were left out."""
    if order not in ORDERS:
        raise DecisionsError(f"'{order}' is no order; sort takes {', '.join(ORDERS)}")
    held = _held(decisions)
    fullest = sorted(held, key=lambda path: (-len(held[path]), path))[:MOST_FOLDERS]
    shown = dict.fromkeys(above for path in fullest for above in (*_lineage(path[:-1]), path))
    beneath: defaultdict[str, list[str]] = defaultdict(list)
    for path in shown:
        beneath[_parent(path)].append(path)

    def built(path: str, above: str) -> Folder:
        # src/main/java/ is one line when the outer two add nothing.
        while len(beneath[path]) == 1 and len(held[beneath[path][0]]) == len(held[path]):
            path = beneath[path][0]
        name = "(top level)" if path == _TOP_LEVEL else path.removeprefix(above)
        return Folder(path, name, Counter(held[path]), children(path))

    def children(path: str) -> list[Folder]:
        return sorted((built(p, path) for p in beneath[path]), key=lambda f: f.rank(order))

    return children(""), len(held) - len(shown)
