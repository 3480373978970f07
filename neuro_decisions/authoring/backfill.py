"""Old commits whose prose gives a reason, and proposals made of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.adr.read.parse import LONGEST_TITLE
from neuro_decisions.adr.write.new_file import Snapshot
from neuro_decisions.authoring import backfill_prose, backfill_refusals, decision_files
from neuro_decisions.authoring.backfill_worth import STANDS, SURPRISING, overall, restrains
from neuro_decisions.authoring.changed_names import changed_names, written_paths
from neuro_decisions.drift.hunks import FileDiff, hunks
from neuro_decisions.drift.judge import FileDrift
from neuro_decisions.git import diffs, history
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.ranges import CommitRange
from neuro_decisions.history.survival import changes_of, surviving
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.text import shorten, without_controls
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.index.mentions import cited_sources
from neuro_decisions.store.index.records import file_decisions, read_records
from neuro_decisions.store.index.revert_rows import reverted_commits
from neuro_decisions.trailers.message import read_sections
from neuro_decisions.trailers.quoted_notes import is_bot
from neuro_decisions.trailers.squashes import split_sections

_LONGEST_MESSAGE = 20_000
_MOST_WEIGHED = 500  # the best by their words: each costs a reading of its files
_FEWEST = 20  # are offered though they fall short of surprising
_LARGEST_SHOWN = 1 << 20  # bytes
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
    worth: float
    message: str
    standing: float | None = None  # the share of its change that HEAD still has, if that is known

    @property
    def words(self) -> str:
        return decision_id(f"{self.title} {self.reason}")

    def to_json(self) -> dict[str, object]:
        shown = ("commit", "date", "author", "title", "reason", "confidence", "standing")
        return {field: getattr(self, field) for field in shown}


class Candidates(NamedTuple):
    offered: list[Explanation]  # the best first
    passed_over: int


def _wording(reason: str) -> str:
    """What survives a rebase, and the way into a Markdown file."""
    return re.sub(r"[\W_]", "", without_controls(reason))


def _recorded_wordings(ws: Workspace) -> set[str]:
    stated = read_records(ws.index, file_decisions(ws.index)).values()
    sections = (dict(record.details) for said in stated for _, record in said)
    return {_wording(of.get("Decision", "")) for of in sections if "Inferred" in of}


def _candidate(commit: str, parents: list[str], raw: bytes) -> Explanation | None:
    date, author, whole = history.split_text(raw)
    if not (backfill_prose.MAY_EXPLAIN.search(raw) or restrains(whole.partition("\n")[0])):
        return None
    sections = split_sections(whole)
    if is_bot(author) or read_sections(sections).records:
        return None
    message = whole[:_LONGEST_MESSAGE]
    found = filter(None, (backfill_prose.infer(section, message) for section in sections[:50]))
    best = max(found, key=lambda one: one.worth, default=None)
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


def _unrecorded(ws: Workspace, span: CommitRange, refused: set[str]) -> Iterator[Explanation]:
    """The newest first. A message that was picked or rebased counts once."""
    settled = reverted_commits(ws.index) | cited_sources(ws.index) | refused
    recorded = _recorded_wordings(ws)
    copies: dict[str, list[Explanation]] = {}
    for found in _read(ws, span):
        copies.setdefault(found.words, []).append(found)
    for words, same in copies.items():
        is_new = settled.isdisjoint((words, *(copy.commit for copy in same)))
        if is_new and _wording(same[0].reason) not in recorded:
            yield same[0]


def _weighed(ws: Workspace, found: Sequence[Explanation]) -> list[Explanation]:
    """With what HEAD still has of each, and the best first."""
    commits = [one.commit for one in found]
    shares, changes = surviving(ws, commits), changes_of(ws, commits)

    def worth(one: Explanation) -> float:
        paths = [change.path for change in changes.get(one.commit, ())]
        return overall(one.worth, shares.get(one.commit), paths)

    weighed = (one._replace(worth=worth(one), standing=shares.get(one.commit)) for one in found)
    return sorted(weighed, key=lambda one: -one.worth)


def candidates(
    ws: Workspace,
    span: CommitRange,
    confidences: Collection[str] = backfill_prose.CONFIDENCES,
    *,
    every: bool = False,
) -> Candidates:
    """Those that still stand and would surprise a reader; with `every`, all that give a reason."""
    refused = set() if every else backfill_refusals.turned_down(ws.repo)
    found = [one for one in _unrecorded(ws, span, refused) if one.confidence in confidences]
    found.sort(key=lambda one: -one.worth)
    weighed = _weighed(ws, found[:_MOST_WEIGHED])
    if every:
        return Candidates([*weighed, *found[_MOST_WEIGHED:]], 0)
    stand = [one for one in weighed if one.standing is None or one.standing >= STANDS]
    offered = [one for n, one in enumerate(stand) if one.worth >= SURPRISING or n < _FEWEST]
    return Candidates(offered, len(found) - len(offered))


def turn_down(ws: Workspace, found: Explanation, *, refused: bool = True) -> None:
    backfill_refusals.remember(ws.repo, found.commit, found.words, refused=refused)


def diff_of(ws: Workspace, found: Explanation) -> Iterator[FileDiff]:
    """What its commit changed, the code first."""
    changes = changes_of(ws, [found.commit]).get(found.commit, [])
    code = set(written_paths(ws, changes))
    changes.sort(key=lambda change: (change.path not in code, role_of(change.path) != SOURCE))
    with Blobs(ws.repo, largest=_LARGEST_SHOWN) as blobs:
        for change in changes:
            old, new = (blobs.read(blob) if blob else b"" for blob in (change.old, change.new))
            if old is not None and new is not None and b"\0" not in old + new:
                shown = hunks(old, new, FileDrift())
                yield FileDiff(change.renamed_to or change.path, change.path, hunks=tuple(shown))


def _draft(ws: Workspace, found: Explanation, status: str) -> decision_files.Draft:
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
        status=status,
        inferred=f"from commit {found.commit[:7]}",
        date=found.date,
        snapshots=[Snapshot(found.commit, without_controls(found.message, keep="\r\n\t"))],
    )


def record(ws: Workspace, found: Explanation, *, accepted: bool = False) -> decision_files.Written:
    """Writes it as a decision file, PROPOSED unless `accepted`. Raises NearDuplicate."""
    return decision_files.add(ws, _draft(ws, found, "accepted" if accepted else "proposed"))
