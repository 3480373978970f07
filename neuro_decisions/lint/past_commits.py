"""Checking the messages of commits that have been made."""

from neuro_decisions.git import diffs, history
from neuro_decisions.git.ranges import CommitRange
from neuro_decisions.guards.breaches import decision_files
from neuro_decisions.index.opening import as_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.file_guards import lint_files
from neuro_decisions.lint.repository_checks import lint_text
from neuro_decisions.lint.text_checks import Finding, MessageText
from neuro_decisions.trailers.drafts import worth_checking


def _decision_files(tip: Workspace, span: CommitRange) -> set[str]:
    """Those that the range adds or edits."""
    paths = decision_files(tip)
    if paths and span.base:
        paths &= {change.path for change in diffs.tree_changes(tip.repo, span.base, span.tip)}
    return paths


def lint_commits(ws: Workspace, span: CommitRange) -> list[Finding]:
    """The newest first. Each is held against its own tree, and the decisions at the range's tip."""
    found: list[Finding] = []
    wanted = set(span.commits)
    with as_of(ws, span.tip) as tip:
        commits = (c for c in history.read_commits(ws.repo, span.tip, span.base) if c[0] in wanted)
        for done, (commit, _, _, raw) in enumerate(commits):
            ws.progress("Checking messages", done, len(wanted))
            message = history.split_text(raw)[2]
            if worth_checking(message):
                found += lint_text(
                    tip, MessageText(dict(enumerate(message.split("\n"), 1))), commit
                )
        if span.commits:
            found += lint_files(tip, _decision_files(tip, span), as_edited=False)
    return found
