"""What `demo` says and does."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from neuro_decisions.model.identity import decision_id


class Step(NamedTuple):
    said: str
    commands: tuple[tuple[str, ...], ...]
    files: Mapping[str, str] = {}  # written and staged first
    given: str = ""  # on the last command's standard input
    field: str = "additionalContext"  # of a hook's answer to that, which its host gives the model


_FEES = """\
export function roundFee(amount) {
  return Math.round(amount * 100) / 100;
}

export function invoiceTotal(lines) {
  return lines.map(roundFee).reduce((sum, fee) => sum + fee, 0);
}
"""
_BY_LINE = "lines.map(roundFee).reduce((sum, fee) => sum + fee, 0)"
_AT_ONCE = "roundFee(lines.reduce((sum, fee) => sum + fee, 0))"
_TOTAL_ROUNDED = _FEES.replace(_BY_LINE, _AT_ONCE)
_EDIT = {
    "hook_event_name": "PreToolUse",
    "session_id": "demo",
    "tool_name": "Edit",
    "tool_input": {"file_path": "src/fees.ts", "old_string": _BY_LINE, "new_string": _AT_ONCE},
}
_FIRST = "roundFee runs on each line, not on the total — invoices must add up"
_SECOND = "invoiceTotal rounds once, because the tax office checks only the total"
_FIRST_ID = decision_id(_FIRST)

# These two are run without being shown: once, and whenever a step has written files.
SET_UP = (
    ("git", "init", "-q", "--initial-branch=main"),
    ("git", "config", "user.name", "A. Dev"),
    ("git", "config", "user.email", "dev@example.com"),
)
STAGE = ("git", "add", "--force")


def _ours(*arguments: str) -> tuple[str, ...]:
    return ("neuro-decisions", *arguments)


def _commit(title: str, *trailers: str, options: tuple[str, ...] = ()) -> tuple[str, ...]:
    body = ("-m", "\n".join(trailers)) if trailers else ()
    return ("git", "commit", "-q", *options, "-m", title, *body)


STORY = (
    Step(
        "The git hooks are optional. They tell you at once what a commit means for the decisions.",
        (_ours("init-hook", "--lint"),),
    ),
    Step(
        "You write src/fees.ts, and give your reason in the commit message, with a guard for it.",
        (
            _commit(
                "billing: round fees line by line",
                f"Decision: {_FIRST}",
                "Subjects: `roundFee`, `invoiceTotal`",
                "Forbid: `roundFee($LINES.reduce($$$))`",
            ),
        ),
        {"src/fees.ts": _FEES},
    ),
    Step(
        "Months later, someone wonders about that code.",
        (_ours("why", "why does roundFee run on each line?"),),
    ),
    Step(
        "A coding agent need not ask. After `init`, its hook adds this to any prompt about it.",
        (("neuro-decisions-agent-hook", "claude"),),
        given='{"hook_event_name": "UserPromptSubmit", "prompt": "simplify invoiceTotal"}',
    ),
    Step(
        "It tries to round the total all the same. With `install-hooks --gate`, that is stopped.",
        (("neuro-decisions-agent-hook", "claude", "--gate"),),
        given=json.dumps(_EDIT),
        field="permissionDecisionReason",
    ),
    Step(
        "A colleague makes that very change by hand, unaware of the decision.",
        (_commit("billing: simplify invoiceTotal"),),
        {"src/fees.ts": _TOTAL_ROUNDED},
    ),
    Step(
        "The decision is now STALE. It is still recalled, with a warning, and `show` says why.",
        (_ours("why", "src/fees.ts"), _ours("show", _FIRST_ID[:4])),
    ),
    Step(
        "Undoing the change would mend it. But the colleague is right, so a new one replaces it.",
        (
            _commit(
                "billing: say why the total is rounded",
                f"Decision: {_SECOND}",
                "Subjects: `invoiceTotal`",
                f"Supersedes: {_FIRST_ID}",
                options=("--allow-empty",),
            ),
        ),
    ),
    Step(
        "People and agents are told only the reason that holds. The old one stays on record.",
        (_ours("why", "invoiceTotal"), _ours("list", "--status", "ALL")),
    ),
)
