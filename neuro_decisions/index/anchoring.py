"""Moving what a `Decided-in:` speaks for to the commit that it names.

A hash is only ever matched against its own commit's ancestors. So what it names never changes, and
does not depend on the other objects that a clone has.
"""

import re
from functools import cache

from neuro_decisions.git import history
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.harvest import Harvest
from neuro_decisions.model.statements import Record, Reference, Revert, Statement
from neuro_decisions.store.index.anchors import AnchorRow, add_anchors
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.sql import Connection
from neuro_decisions.trailers.message import Message

_NOTHING = Message((), (), (), (), ())


def ancestors_named(graph: CommitGraph, commit: str | None, written: str) -> list[str]:
    """With no commit, those of one that is about to be made."""
    named = graph.with_prefix(written) if re.fullmatch("[0-9a-f]{4,}", written) else []
    return [one for one in named if not commit or graph.is_ancestor(one, commit)]


def why_unnamed(graph: CommitGraph, commit: str | None, written: str, *, shallow: bool) -> str:
    """Of a hash that does not name exactly one ancestor."""
    if not re.fullmatch("[0-9a-f]{4,}", written):
        return "is not a commit's hash, of four digits or more"
    if several := ancestors_named(graph, commit, written):
        return f"is ambiguous: it names {len(several)} earlier commits"
    if graph.with_prefix(written):
        return "names a commit that is not an ancestor of this one"
    if shallow:
        return "names no commit in this shallow clone; `git fetch --unshallow` may bring it"
    return "names no commit in this history: it is mistyped, on another branch, or rebased away"


def _place(commit: str, level: int, number: int) -> int:
    """A section that no message has, the same in every clone, and greater for a newer commit."""
    return (min(level + 1, 1 << 33) << 29) + (int(commit[:4], 16) << 13) + min(number, 8191)


def _only(message: Message, said: list[Statement]) -> Message:
    return message._replace(
        records=tuple(one for one in said if isinstance(one, Record)),
        references=tuple(one for one in said if isinstance(one, Reference)),
        reverts=tuple(one for one in said if isinstance(one, Revert)),
    )


def anchor(
    repository: Worktree,
    db: Connection,
    graph: CommitGraph,
    harvest: Harvest,
    levels: dict[str, int],
) -> None:
    """Leaves `harvest` and `levels` as if the named commits had said it themselves."""
    named = cache(lambda commit, written: ancestors_named(graph, commit, written))
    rows: set[AnchorRow] = set()
    moved: dict[str, list[Statement]] = {}
    for commit in harvest.anchoring:
        said, kept = harvest.messages[commit].statements, []
        sections = sorted({one.section for one in said if one.decided_in})
        places = {old: _place(commit, levels[commit], n) for n, old in enumerate(sections)}
        for one in said:
            anchors = []
            for written in one.decided_in:
                if len(found := named(commit, written)) == 1:
                    anchors += found
                    rows.add((commit, one.section, written, found[0], places[one.section]))
                else:
                    rows.add((commit, one.section, written, None, None))
            if not anchors:
                kept.append(one)
            # Each of several commits carries a decision, but a verdict is given once.
            for earlier in graph.newest_first(anchors)[: None if isinstance(one, Record) else 1]:
                moved.setdefault(earlier, []).append(one._replace(section=places[one.section]))
        # A revert that quotes the title of such a section means the commit that first had it.
        gone = places.keys() - {one.section for one in kept}
        message = harvest.messages[commit]
        titles = tuple("" if n in gone else title for n, title in enumerate(message.titles))
        harvest.messages[commit] = _only(message._replace(titles=titles), kept)
    add_anchors(db, rows)

    waiting = {*harvest.anchoring, *moved}
    headings = history.headings(repository, list(waiting))
    for commit in sorted(waiting):
        date, author, title = headings[commit]
        given = [
            one._replace(date=date, author=author) if isinstance(one, Record) else one
            for one in moved.get(commit, ())
        ]
        own = harvest.messages.get(commit, _NOTHING)
        harvest.messages[commit] = _only(own, own.statements + given)
        levels[commit] = graph[commit].level
        if harvest.messages[commit].records and (own.names_earlier or not own.records):
            harvest.diff(repository, commit, graph[commit].parents, title)
