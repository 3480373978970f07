"""A decision file is STALE when a subject that it states was in the code, and is there no more."""

import json
from collections.abc import Collection, Mapping
from functools import partial

from neuro_decisions.guards.breaches import decision_files
from neuro_decisions.guards.finder import EVERYWHERE, Differences, Finder, Sought
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.subjects import PROSE, spelt_in_code
from neuro_decisions.status.lost_areas import has_accepted
from neuro_decisions.status.standing import Standing
from neuro_decisions.store.index.records import read_records

_MOST_FOR_A_HOOK = 5000  # commits


def subject_mark(subject: str) -> str:
    """What `restore` accepts: that this subject is gone."""
    return json.dumps({"subject": subject})


def stated_subjects_of(ws: Workspace, decision: Decision) -> tuple[str, ...]:
    """Its `subjects` also has what its rationale merely quotes."""
    said = read_records(ws.index, [decision.id]).get(decision.id, ())
    return next((record.stated for _, record in said if record.path), ())


def absent(
    ws: Workspace,
    subjects: Collection[str],
    differences: Differences,
    contents: Mapping[str, bytes] | None = None,
) -> list[str]:
    """Those that no file spells out, documents aside. A phrase or a path is never absent."""
    words = {subject: spelt_in_code(subject) for subject in subjects}
    sought = {one: Sought(word, EVERYWHERE, as_text=True) for one, word in words.items() if word}
    with Finder(ws, contents) as finder:
        held = finder.holders({*sought.values()}, differences)
    spared = decision_files(ws)
    return [
        subject
        for subject, one in sought.items()
        if one in held and all(p in spared or p.lower().endswith(PROSE) for p in held[one])
    ]


def _removal(ws: Workspace, path: str, subject: str) -> str | None:
    """The commit that took it out, after the file was written: it may be ahead of its code."""
    key = f"removed {(path, subject)!a}"
    head, written, removal = json.loads(ws.cache.get([key]).get(key, "[null, null, null]"))
    if head == ws.repo.head:
        return str(removal) if removal else None
    if not (written and head in ws.graph):
        if ws.deadline and ws.repo.offline and ws.graph.has_more_than(_MOST_FOR_A_HOOK):
            return None  # until a command, which can take its time, has looked
        head = written = removal = None
    from neuro_decisions.git.grep import Unanswered, first_to_touch, last_to_change_a_word

    if written := written or first_to_touch(ws.repo, path):
        try:
            seen = [written, *filter(None, [head])]
            removal = last_to_change_a_word(ws.repo, spelt_in_code(subject), seen, PROSE) or removal
        except Unanswered:
            return None
    ws.cache.put({key: json.dumps([ws.repo.head, written, removal])})
    return str(removal) if removal else None


def gone(ws: Workspace, path: str, subjects: Collection[str], tree: Differences) -> dict[str, str]:
    """Each with the commit that removed it."""
    found = {one: _removal(ws, path, one) for one in absent(ws, subjects, tree)}
    return {subject: commit for subject, commit in found.items() if commit}


def unaccepted(ws: Workspace, lost: Mapping[str, str], standing: Standing) -> list[str]:
    return [
        subject
        for subject, commit in lost.items()
        if not has_accepted(standing, subject_mark(subject), partial(ws.graph.is_ancestor, commit))
    ]
