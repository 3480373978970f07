"""Finding the commits that a revert undoes.

A revert is only ever matched against its own ancestors, so what it undoes never changes and is
stored once.
"""

from collections.abc import Iterable

from neuro_decisions.git import history
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.statements import REQUEST, WHOLE_COMMIT, Place, Revert
from neuro_decisions.store.index import revert_rows
from neuro_decisions.store.index.anchors import pass_on_reverts
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.records import opens_with_a_record
from neuro_decisions.store.sql import Connection
from neuro_decisions.trailers.message import LONGEST_MESSAGE, read_message
from neuro_decisions.trailers.reverts import requests_of, reverted_places
from neuro_decisions.trailers.squashes import split_sections
from neuro_decisions.trailers.subject_line import plain_title, title_checksum

Stated = tuple[str, Revert]  # with its commit
Numbers = dict[Place, list[str]]  # the requests that each came by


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


def _request(revert: Revert) -> str | None:
    """The one that it names, or else the one in the subject line that it quotes."""
    return revert.request or next(reversed(requests_of(revert.title or "")), None)


def _numbers(repository: Worktree, commits: Iterable[str]) -> Numbers:
    found: Numbers = {}
    for commit, message in history.messages(repository, list(set(commits))).items():
        own, *squashed = split_sections(message[:LONGEST_MESSAGE])
        found[commit, WHOLE_COMMIT] = requests_of(own.title, message)
        found |= {(commit, n): requests_of(part.title) for n, part in enumerate(squashed, 1)}
    return found


def _by_number(graph: CommitGraph, owner: str, places: Iterable[Place]) -> Place | None:
    """The last of these before the revert's commit."""
    first = dict(sorted(places, reverse=True))
    before = (commit for commit in graph.newest_first(first) if graph.is_ancestor(commit, owner))
    return next(((commit, first[commit]) for commit in before), None)


def _by_words(
    repository: Worktree, db: Connection, graph: CommitGraph, lost: list[Stated]
) -> dict[Stated, Place | None]:
    """By the title that each quotes and the number that it gives, as far as they agree."""
    titled = revert_rows.titled(db, {title_checksum(one.title) for _, one in lost if one.title})
    alike = {
        (owner, revert): [
            (commit, WHOLE_COMMIT if section == REQUEST else section)
            for commit, section in titled.get(title_checksum(revert.title), ())
            if section != REQUEST or not revert.commit  # a request's title is no commit's subject
        ]
        for owner, revert in lost
        if revert.title
    }
    wanted = {key: request for key in lost if (request := _request(key[1]))}
    # A hint matters only between several.
    asked = [*wanted, *(key for key in alike if key[1].hints and len(alike[key]) > 1)]
    numbers = _numbers(repository, (commit for key in asked for commit, _ in alike.get(key, ())))
    found: dict[Stated, Place | None] = {}
    for owner, revert in lost:
        places, request = alike.get((owner, revert), []), wanted.get((owner, revert))
        if request:  # one that came by another request is not meant
            places = [
                place
                for place in places
                if request in numbers[place] or request[0] not in (n[0] for n in numbers[place])
            ]
        meant = {request} if request else set(revert.hints)
        exact = (place for place in places if meant.intersection(numbers.get(place, ())))
        found[owner, revert] = (
            _beside(db, owner, revert, places)
            or _by_number(graph, owner, exact)
            or _by_title(graph, owner, revert, places)
        )
    # Only where the title leads nowhere is the whole history searched for the number.
    if left := {key: key[1].request for key in lost if key[1].request and not found[key]}:
        digits = sorted({request[1:] for request in left.values()})
        numbers = _numbers(repository, history.mentioning(repository, digits))
        for key, request in left.items():
            places = [place for place, own in numbers.items() if own[-1:] == [request]]
            found[key] = _by_number(graph, key[0], places)
    return found


def _corrections(
    repository: Worktree, db: Connection, graph: CommitGraph, stated: Stated, place: Place
) -> list[Place]:
    """What the merge of a revert undoes itself. Mostly nothing: a commit that it brings did.

    But that commit may only have quoted a title that two requests share. Then the merge, which has
    the number, sets it aside and reverts the right one.
    """
    merge, revert = stated
    brought = [commit for commit, _ in _with_what_it_merged(graph, (merge, WHOLE_COMMIT), None)][1:]
    if any(by in brought for (by, _), _ in revert_rows.reverts_upon(db, [place[0]])):
        return []
    inner = {
        commit: reverts
        for commit, message in history.messages(repository, brought).items()
        if (reverts := read_message(message).reverts)
    }
    guess = (Revert(0, None, None, revert.title),)
    guesses = [(commit, WHOLE_COMMIT) for commit in inner if inner[commit] == guess]
    return [*guesses, *_with_what_it_merged(graph, place, None)] if guesses or not inner else []


def store_reverts(
    repository: Worktree, db: Connection, graph: CommitGraph, reverts: list[Stated]
) -> None:
    found = {(owner, revert): _by_hash(graph, owner, revert) for owner, revert in reverts}
    found |= _by_words(repository, db, graph, [key for key in found if not found[key]])
    placed = {key: place for key, place in found.items() if place}
    merges = [key for key in placed if key[1].request and len(graph[key[0]].parents) > 1]
    revert_rows.add_reverts(
        db,
        [
            ((owner, revert.section), target)
            for (owner, revert), place in placed.items()
            if (owner, revert) not in merges
            for target in _with_what_it_merged(graph, place, revert.mainline)
        ],
    )
    for owner, revert in sorted(merges, key=lambda key: graph[key[0]].level):
        targets = _corrections(repository, db, graph, (owner, revert), placed[owner, revert])
        revert_rows.add_reverts(db, [((owner, revert.section), target) for target in targets])


def settle_reverts(db: Connection) -> None:
    """Works out afresh what is left reverted. Call it once reverts have come or gone."""
    pass_on_reverts(db)
    revert_rows.replace_reverted(db, reverted_places(revert_rows.all_reverts(db)))
