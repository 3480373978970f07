"""Finding the commits that a revert undoes.

A revert is only ever matched against its own ancestors, so what it undoes never changes and is
stored once.
"""

from neuro_decisions.model.statements import REQUEST, WHOLE_COMMIT, Place, Revert
from neuro_decisions.store.index import revert_rows
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.records import opens_with_a_record
from neuro_decisions.store.sql import Connection
from neuro_decisions.trailers.reverts import reverted_places
from neuro_decisions.trailers.subject_line import plain_title, title_checksum


def _by_hash(graph: CommitGraph, owner: str, revert: Revert) -> Place | None:
    named = graph.with_prefix(revert.commit) if revert.commit else []
    ancestors = [commit for commit in named if graph.is_ancestor(commit, owner)]
    return (ancestors[0], WHOLE_COMMIT) if len(ancestors) == 1 else None


def _beside(db: Connection, owner: str, revert: Revert, places: list[Place]) -> Place | None:
    """The last section before the revert, in its own squash, that has the title it quotes."""
    earlier = [n for commit, n in places if commit == owner and n < revert.section]
    if not (earlier and revert.section):
        return None
    # An interactive squash starts with its first message; a forge's, with a request's title.
    first = opens_with_a_record(db, owner)
    return (owner, max(*earlier, 0)) if first or max(earlier) > 0 else None


def _by_title(graph: CommitGraph, owner: str, revert: Revert, places: list[Place]) -> Place | None:
    """The last commit or section before the revert's commit that has the title it quotes."""
    numbered = plain_title(revert.title or "") != revert.title
    for commit in graph.newest_first(c for c, _ in places if c != owner):
        if graph.is_ancestor(commit, owner):
            # A squash often takes its title from its first section; the section is what is meant
            # when the revert names a hash, as the squash's own hash would have matched, unless it
            # quotes the request's number too.
            sections = [n for c, n in places if c == commit]
            return commit, max(sections) if revert.commit and not numbered else min(sections)
    return None


def _with_what_it_merged(graph: CommitGraph, place: Place, mainline: str | None) -> list[Place]:
    commit, section = place
    parents = graph[commit].parents
    if len(parents) < 2 or section != WHOLE_COMMIT:
        return [place]
    kept = next((p for p in parents if mainline and p.startswith(mainline)), parents[0])
    return [(brought.hash, WHOLE_COMMIT) for brought in graph.walk(commit, hide=kept)]


def store_reverts(db: Connection, graph: CommitGraph, reverts: list[tuple[str, Revert]]) -> None:
    found = {(owner, revert): _by_hash(graph, owner, revert) for owner, revert in reverts}
    lost = {key: title_checksum(key[1].title) for key in found if key[1].title and not found[key]}
    titled = revert_rows.titled(db, set(lost.values()))
    for (owner, revert), title in lost.items():
        # GitHub's Revert button quotes the request's title, and names no hash.
        places = [
            (commit, WHOLE_COMMIT if section == REQUEST else section)
            for commit, section in titled.get(title, ())
            if section != REQUEST or not revert.commit
        ]
        place = _beside(db, owner, revert, places) or _by_title(graph, owner, revert, places)
        found[owner, revert] = place
    revert_rows.add_reverts(
        db,
        [
            ((owner, revert.section), target)
            for (owner, revert), place in found.items()
            if place
            for target in _with_what_it_merged(graph, place, revert.mainline)
        ],
    )


def settle_reverts(db: Connection) -> None:
    """Works out afresh what is left reverted. Call it once reverts have come or gone."""
    revert_rows.replace_reverted(db, reverted_places(revert_rows.all_reverts(db)))
