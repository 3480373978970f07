"""Knowing an event again, once a rebase, a cherry-pick or a squash has given it another commit.

Its words are not enough, as a colleague may use the same. So status.db keeps a stamp of its commit:
the author date, the author and the subject line.
"""

import json
from collections.abc import Sequence

from neuro_decisions.git.history import authored
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.marks import checksum
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.model.statements import SUPERSEDES
from neuro_decisions.store.index.file_names import renamed
from neuro_decisions.store.index.records import corrected, read_records
from neuro_decisions.trailers.subject_line import plain_title


def stamped(ws: Workspace, events: Sequence[Ruling]) -> tuple[Ruling, ...]:
    """The events as status.db keeps them."""
    commits = list({event.brought_by for event in events if event.brought_by})
    stamps = {
        commit: "\n".join((date, author, message.partition("\n")[0].strip()))
        for commit, (date, author, message) in authored(ws.repo, commits).items()
    }
    return tuple(event._replace(stamp=stamps.get(event.brought_by or "")) for event in events)


def _holds(stamp: str, date: str, author: str, message: str) -> bool:
    """Whether a commit is the stamped one rewritten, or a squash that took it in."""
    then, by, subject = [*stamp.split("\n"), "", ""][:3]
    if (then, by) == (date, author):
        return True
    title, *lines = message.split("\n")
    is_squash = plain_title(title) != title.strip() or any(
        line.strip().removeprefix("* ") == subject for line in lines
    )
    return is_squash and (by == author or f": {by} <" in message)


def _is_copy(ws: Workspace, commit: str, stamp: str) -> bool:
    key = f"copy {commit} {checksum(stamp)}"
    if not (known := ws.cache.get([key])):
        known = {key: "yes" if _holds(stamp, *authored(ws.repo, [commit])[commit]) else ""}
        ws.cache.put(known)
    return bool(known[key])


def former_paths_of(ws: Workspace, path: str) -> list[str]:
    """Those of a decision file, the latest first."""
    return [old for _, old, new in json.loads(ws.meta.get("adr_former", "[]")) if new == path]


def _as_named_now(ws: Workspace, seen: Ruling) -> Ruling:
    """What a decision file or a `Supersedes:` said, under the path and the id that it has now."""
    if seen.kind == SUPERSEDES and not seen.path:
        return seen._replace(text=corrected(ws.index, [seen.text]).get(seen.text, seen.text))
    if not seen.path:
        return seen
    old = decision_id(seen.path)
    if not (new := renamed(ws.index, [old]).get(old)):
        return seen
    path = read_records(ws.index, [new])[new][0][1].path
    return seen._replace(path=path, text=new if seen.text == old else seen.text)


def _is(event: Ruling, seen: Ruling) -> bool:
    # An earlier reading took the Markdown under a trailer for the end of its reason.
    words = seen.text[: len(event.text)] if seen.commit else seen.text
    if (event.kind, event.text, event.path) != (seen.kind, words, seen.path):
        return False
    return event.brought_by == seen.brought_by if seen.stamp else event.commit == seen.commit


def _was_rewritten_as(ws: Workspace, seen: Ruling, event: Ruling, found: list[str]) -> bool:
    """`found` are the commits that `seen` is already known in. What follows one is said anew."""
    commit = event.brought_by
    if not (commit and seen.commit) or (event.kind, event.text) != (seen.kind, seen.text):
        return False
    if seen.stamp is None:  # format 1 of status.db kept none
        return not found
    if event.marks != seen.marks:
        return False
    if any(known == commit or ws.graph.is_ancestor(known, commit) for known in found):
        return False
    return _is_copy(ws, commit, seen.stamp)


def arrivals(ws: Workspace, events: Sequence[Ruling], seen: Sequence[Ruling]) -> list[Ruling]:
    """The events, given the newest first, that are none of those `seen`."""
    if not seen:
        return list(events)
    seen = [_as_named_now(ws, one) for one in seen]
    found = [
        [one.brought_by] if one.brought_by and one.brought_by in ws.graph else [] for one in seen
    ]
    new = []
    for event in reversed(events):
        if any(_is(event, one) for one in seen):
            continue
        for one, commits in zip(reversed(seen), reversed(found), strict=True):
            if _was_rewritten_as(ws, one, event, commits):
                commits.append(str(event.brought_by))
                break
        else:
            new.append(event)
    return new[::-1]
