"""The commit-msg hook: `lint`, within a deadline. It says what there was no time to check."""

from __future__ import annotations

import time
from collections.abc import Callable

from neuro_decisions.errors import Busy
from neuro_decisions.git.history import decode_message
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.text import counted, printable
from neuro_decisions.trailers.drafts import above_scissors, worth_checking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace
    from neuro_decisions.lint.text_checks import Finding, MessageText

_MOST_SHOWN = 10
_OUT_OF_TIME = (
    "neuro-decisions: some checks ran out of time; `neuro-decisions lint` makes them all."
)


def _in_workspace(ws: Workspace, text: MessageText) -> tuple[list[Finding], bool]:
    from neuro_decisions.lint.repository_checks import guard_findings, index_findings

    found = index_findings(ws, text)
    if any(record.guards for record in text.read.records):
        from neuro_decisions.guards.finder import Unsearched

        try:
            found += guard_findings(ws, text)  # which keeps those that came before a fault
        except Unsearched:
            return found, True
    return found, not ws.wait


def _against_the_index(
    repository: Worktree, text: MessageText, deadline: float
) -> tuple[list[Finding], bool]:
    """The findings, and whether time ran out."""
    records = text.read.records
    if not (text.read.references or any(r.source == "trailer" or r.guards for r in records)):
        return [], False
    from neuro_decisions.facade import Facade

    facade = Facade(lambda: repository, deadline=deadline)
    try:
        return facade.ask(_in_workspace, text)
    except Busy:
        return [], True


def check_message(
    repository: Worktree, file: str, deadline: float, so_far: Callable[[list[str], bool], None]
) -> None:
    """At each stage, gives `so_far` the lines to show and whether to refuse the commit."""
    with open(file, "rb") as opened:
        written = decode_message(opened.read())
    if not worth_checking(above_scissors(written)):
        return
    so_far([_OUT_OF_TIME], False)
    from neuro_decisions.lint.repository_checks import read_draft, tree_findings
    from neuro_decisions.lint.text_checks import in_order, text_findings

    def report(*, late: bool) -> None:
        lines, blocks = _verdict(repository, file, in_order(found))
        so_far([_OUT_OF_TIME, *lines] if late else lines, blocks)

    text = read_draft(repository, written)
    found = text_findings(text)
    report(late=True)
    halfway = (time.monotonic() + deadline) / 2
    found += tree_findings(repository, text, deadline=halfway)
    late_in_tree = time.monotonic() >= halfway
    report(late=True)
    indexed, late_in_index = _against_the_index(repository, text, deadline)
    found += indexed
    report(late=late_in_tree or late_in_index)


def _verdict(repository: Worktree, file: str, found: list[Finding]) -> tuple[list[str], bool]:
    if not found:
        return [], False
    lines = [f"neuro-decisions: {finding.text('message')}" for finding in found[:_MOST_SHOWN]]
    if more := len(found[_MOST_SHOWN:]):
        lines.append(f"neuro-decisions: and {counted(more, 'more warning')}")
    from neuro_decisions.index.team_settings import without_index

    # A busy index must not let a commit through.
    if not without_index(repository).lint_blocks:
        return [*lines, "neuro-decisions: `git commit --amend` corrects the message."], False
    from shlex import quote

    again = printable(f"git commit --edit --file {quote(file)}")
    return [*lines, f"neuro-decisions: refused, as decisions.lintBlocks is set. Run: {again}"], True
