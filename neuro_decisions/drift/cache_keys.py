"""Naming a grade or a measurement by all that it rests on."""

from collections.abc import Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import WatchedFile
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index.tree import Tree

# Raise this whenever the same files could be measured or judged differently.
_RULES_VERSION = 4
_PRIME = 2**128 - 159
_MOST_COMMITS_READ = 500  # past that, searching again is as quick


def cache_key(kind: str, *facts: object) -> str:
    """A short name for these facts. Importing hashlib would cost more than reading the grade."""
    return f"{kind}{_RULES_VERSION}:{int.from_bytes(ascii(facts).encode()) % _PRIME:x}"


class Footing(NamedTuple):
    """What a search through the history of a file rests on, which no key can name."""

    head: str
    commits: Sequence[str]  # those that it found
    names: Sequence[str]  # of the file


class Footings:
    """Hooks, which work offline, have no time to ask git: for them the commits must be there."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._edited: dict[str, set[str] | None] = {}

    def of(self, file: WatchedFile, commits: Sequence[str]) -> Footing:
        return Footing(str(self._ws.repo.head), commits, self._ws.tree.trail(file.origin))

    def renewed(self, footing: Footing) -> Footing | None:
        """None if the search might find something else now."""
        head = str(self._ws.repo.head)
        if not all(commit in self._ws.graph for commit in footing.commits):
            return None
        if self._ws.repo.offline or footing.head == head:
            return footing
        if footing.head not in self._edited:
            from neuro_decisions.git.diffs import paths_edited_between

            found = paths_edited_between(self._ws.repo, footing.head, head, _MOST_COMMITS_READ)
            self._edited[footing.head] = found
        edited = self._edited[footing.head]
        holds = edited is not None and edited.isdisjoint(footing.names)
        return footing._replace(head=head) if holds else None


def attribute_files(tree: Tree) -> dict[str, str]:
    """The blob of each .gitattributes at HEAD, by its folder. Every clone has the same."""
    parts = (
        (path.rpartition("/"), blob) for path, blob in sorted(tree.named(".gitattributes").items())
    )
    return {a + slash: blob for (a, slash, name), blob in parts if name == ".gitattributes"}
