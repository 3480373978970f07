"""The commit-msg hook: `lint`, within a deadline. It says what there was no time to check."""

from __future__ import annotations

import time

from neuro_decisions.errors import Busy
from neuro_decisions.git.history import decode_message
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.text import counted, printable
from neuro_decisions.trailers.drafts import above_scissors, worth_checking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.lint.text_checks import Finding, MessageText

_SECONDS_FOR_THE_TREE = 1.0
_SECONDS_FOR_THE_INDEX = 1.0
_MOST_SHOWN = 10
_OUT_OF_TIME = (
    "neuro-decisions: some checks ran out of time; `neuro-decisions lint` makes them all."
)


def _against_the_index(repository: Worktree, text: MessageText) -> tuple[list[Finding], bool]:
    """The findings, and whether time ran out."""
    if not (text.read.references or any(r.source == "trailer" for r in text.read.records)):
        return [], False
    from neuro_decisions.facade import Facade
    from neuro_decisions.lint.repository_checks import index_findings

    facade = Facade(lambda: repository, deadline=time.monotonic() + _SECONDS_FOR_THE_INDEX)
    try:
        return facade.ask(lambda ws: (index_findings(ws, text), not ws.wait))
    except Busy:
        return [], True


def check_message(repository: Worktree, file: str) -> tuple[list[str], bool]:
    """The lines to show, and whether to refuse the commit."""
    with open(file, "rb") as opened:
        written = decode_message(opened.read())
    if not worth_checking(above_scissors(written)):
        return [], False
    from neuro_decisions.lint.repository_checks import read_draft, tree_findings
    from neuro_decisions.lint.text_checks import in_order, text_findings

    text = read_draft(repository, written)
    found = text_findings(text)
    deadline = time.monotonic() + _SECONDS_FOR_THE_TREE
    found += tree_findings(repository, text, deadline=deadline)
    late_in_tree = time.monotonic() >= deadline
    indexed, late_in_index = _against_the_index(repository, text)
    lines = [_OUT_OF_TIME] if late_in_tree or late_in_index else []
    if not (found := in_order(found + indexed)):
        return lines, False
    lines += (f"neuro-decisions: {finding.text('message')}" for finding in found[:_MOST_SHOWN])
    if more := len(found[_MOST_SHOWN:]):
        lines.append(f"neuro-decisions: and {counted(more, 'more warning')}")
    from neuro_decisions.index.team_settings import without_index

    # A busy index must not let a commit through.
    if not without_index(repository).lint_blocks:
        return [*lines, "neuro-decisions: `git commit --amend` corrects the message."], False
    from shlex import quote

    again = printable(f"git commit --edit --file {quote(file)}")
    return [*lines, f"neuro-decisions: refused, as decisions.lintBlocks is set. Run: {again}"], True
