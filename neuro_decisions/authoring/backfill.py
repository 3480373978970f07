"""Old commits whose prose gives a reason, and proposals made of them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from neuro_decisions.adr.read.parse import LONGEST_TITLE
from neuro_decisions.adr.write.new_file import Snapshot
from neuro_decisions.authoring import backfill_prose, decision_files
from neuro_decisions.authoring.changed_names import changed_names, written_paths
from neuro_decisions.git import diffs, history
from neuro_decisions.git.ranges import CommitRange
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.text import shorten, without_controls
from neuro_decisions.store.index.mentions import cited_sources
from neuro_decisions.store.index.records import file_decisions, read_records
from neuro_decisions.store.index.revert_rows import reverted_commits
from neuro_decisions.trailers.message import read_sections
from neuro_decisions.trailers.squashes import split_sections

_LONGEST_MESSAGE = 20_000
_MOST_SUBJECTS = 5
_MOST_AREAS = 20  # a wider commit is a sweep, and governs none of its files in particular


class Explanation(NamedTuple):
    commit: str
    parent: str | None
    date: str
    author: str
    title: str
    reason: str
    confidence: str
    message: str

    def to_json(self) -> dict[str, object]:
        shown = ("commit", "date", "author", "title", "reason", "confidence")
        return {field: getattr(self, field) for field in shown}


def _wording(reason: str) -> str:
    """What survives a rebase, and the way into a Markdown file."""
    return re.sub(r"[\W_]", "", without_controls(reason))


def _recorded_wordings(ws: Workspace) -> set[str]:
    stated = read_records(ws.index, file_decisions(ws.index)).values()
    sections = (dict(record.details) for said in stated for _, record in said)
    return {_wording(of.get("Decision", "")) for of in sections if "Inferred" in of}


def _candidate(commit: str, parents: list[str], raw: bytes) -> Explanation | None:
    if not backfill_prose.MAY_EXPLAIN.search(raw):
        return None
    date, author, whole = history.split_text(raw)
    sections = split_sections(whole)
    if author.endswith("[bot]") or read_sections(sections).records:
        return None
    message = whole[:_LONGEST_MESSAGE]
    found = filter(None, (backfill_prose.infer(section, message) for section in sections[:50]))
    best = max(found, key=lambda one: backfill_prose.rank(one.confidence), default=None)
    return best and Explanation(commit, next(iter(parents), None), date, author, *best, message)


def _read(ws: Workspace, span: CommitRange) -> Iterator[Explanation]:
    wanted = set(span.commits)
    for done, (commit, parents, _, raw) in enumerate(
        history.read_commits(ws.repo, span.tip, span.base)
    ):
        if not done % 200:
            ws.progress("Reading messages", done, len(wanted))
        # A merge repeats what its commits say.
        if commit in wanted and len(parents) < 2 and (found := _candidate(commit, parents, raw)):
            yield found


def candidates(
    ws: Workspace, span: CommitRange, confidences: Collection[str] = backfill_prose.CONFIDENCES
) -> list[Explanation]:
    """The likeliest first, then the newest. A message that was picked or rebased counts once."""
    settled = reverted_commits(ws.index) | cited_sources(ws.index)
    recorded = _recorded_wordings(ws)
    copies: dict[str, list[Explanation]] = {}
    for found in _read(ws, span):
        copies.setdefault(decision_id(f"{found.title} {found.reason}"), []).append(found)
    left = [same[0] for same in copies.values() if settled.isdisjoint(c.commit for c in same)]
    listed = (f for f in left if f.confidence in confidences and _wording(f.reason) not in recorded)
    return sorted(listed, key=lambda found: -backfill_prose.rank(found.confidence))


def _draft(ws: Workspace, found: Explanation) -> decision_files.Draft:
    changes = diffs.commit_changes(ws.repo, [(found.commit, found.parent)]).get(found.commit, [])
    paths = written_paths(ws, changes)
    focused = len(paths) <= _MOST_AREAS
    title = without_controls(" ".join(found.title.split()))
    return decision_files.Draft(
        title=shorten(title, LONGEST_TITLE),
        decision=without_controls(found.reason),
        areas=[re.sub(r"[*?]", r"[\g<0>]", p) for p in paths if focused and p.isprintable()],
        subjects=changed_names(ws, changes)[:_MOST_SUBJECTS] if focused else (),
        deciders=[without_controls(found.author)],
        status="proposed",
        inferred=f"from commit {found.commit[:7]}",
        date=found.date,
        snapshots=[Snapshot(found.commit, without_controls(found.message, keep="\r\n\t"))],
    )


def record(ws: Workspace, found: Explanation) -> decision_files.Written:
    """Writes it as a PROPOSED decision file. Raises NearDuplicate."""
    return decision_files.add(ws, _draft(ws, found))
