"""The decisions whose code may have moved into the files that a change edits."""

from collections.abc import Iterable

from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git import blame
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.alignment import align
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import DATA, role_of
from neuro_decisions.source.survival import runs
from neuro_decisions.source.version import Version
from neuro_decisions.store.index.changes import watchers
from neuro_decisions.store.index.records import read_records

_CONTEXT = 3  # lines
_MOST_SPANS = 50


def _edited_spans(old: Version, new: Version) -> list[tuple[int, int]]:
    """The lines of `old` at and around each edit."""
    numbers, pairs = old.code.numbers, align(old.code.keys, new.code.keys)
    ends = {-1: -1, **pairs, len(numbers): len(new.code.keys)}
    edited = (i for i in range(-1, len(numbers)) if i not in ends or ends.get(i + 1) != ends[i] + 1)
    near = {j for i in edited for j in range(i + 1 - _CONTEXT, i + 1 + _CONTEXT)}
    inside = sorted(j for j in near if 0 <= j < len(numbers))
    spans = [(numbers[run[0]], numbers[run[-1]]) for run in runs(inside)]
    return spans if len(spans) <= _MOST_SPANS else [(spans[0][0], spans[-1][1])]


def likely_moved_into(ws: Workspace, measurer: Measurer, changes: Iterable[FileChange]) -> set[str]:
    """Git says where the edited lines were first written; grading then confirms each decision."""
    if ws.repo.partial:  # blame would fetch every earlier version, one by one
        return set()
    written: dict[str, set[str]] = {}
    for path, *blobs, _ in changes:
        if not blobs[0] or role_of(path) == DATA or is_generated_path(path, ws.settings.generated):
            continue
        try:
            old, new = (measurer.version(path, blob) for blob in blobs)
        except MissingBlob:
            continue
        if not (old.binary or old.plain) and (spans := _edited_spans(old, new)):
            for commit, source in blame.sources(ws.repo, path, spans):
                if source != path:
                    written.setdefault(source, set()).add(commit)
    commits = set().union(*written.values())
    watching = {decision for _, decision, _, _ in watchers(ws.index, written)}
    return {
        decision
        for decision, stated in read_records(ws.index, watching).items()
        if any(owner in commits or record.stated or record.mentioned for owner, record in stated)
    }
