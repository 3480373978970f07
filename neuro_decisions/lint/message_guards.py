"""The guards of a commit message, against the files that its commit has, or will have."""

from collections.abc import Iterator

from neuro_decisions.git import diffs, unlanded
from neuro_decisions.guards.finder import Differences, Scope, Sought
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.guard_checks import faults
from neuro_decisions.lint.text_checks import Finding, MessageText
from neuro_decisions.model.statements import Record
from neuro_decisions.status.lookup import load_unguarded

_MOST_DECISIONS = 20


def _differences(ws: Workspace, commit: str | None) -> Differences:
    if commit:
        return {c.path: c.new for c in diffs.tree_changes(ws.repo, str(ws.repo.head), commit)}
    staged = unlanded.staged_changes(ws.repo, ws.repo.head) if ws.repo.root else []
    return dict.fromkeys(c.path for c in staged) | {c.renamed_to or c.path: c.new for c in staged}


def _watched(ws: Workspace, record: Record) -> set[str]:
    """Under their names then and now, if it has been stated before."""
    files = (file for known in load_unguarded(ws, [record.id]) for file in known.watched)
    return {name for file in files for name in (file.origin, file.path)}


def faulty_guards(
    ws: Workspace, text: MessageText, commit: str | None, amended: str | None = None
) -> Iterator[Finding]:
    """With no `commit` it is a draft, which may replace the commit `amended`."""
    differences = _differences(ws, commit)
    changed = set() if commit else set(differences)
    if amended:
        changes = diffs.commit_changes(ws.repo, [(amended, None)]).get(amended, ())
        changed.update(change.path for change in changes)
    for record in [record for record in text.read.records if record.guards][:_MOST_DECISIONS]:
        own = _watched(ws, record).union(() if record.decided_in else changed)
        sought = {
            guard: Sought(guard.pattern, Scope(guard.globs, () if guard.globs else (*sorted(own),)))
            for guard in record.guards
            # A description, or a draft for another commit, does not tell which files are its own.
            if guard.globs or own or commit
        }
        for guard, rule, message in faults(ws, sought, differences):
            yield Finding(rule, message, text.line_of(guard.kind.capitalize(), guard.pattern[:40]))
