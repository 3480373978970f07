"""What `check` found: for a terminal, for a pull request, and as GitHub's annotations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import click

from neuro_decisions.drift.judge import severity
from neuro_decisions.guards.breaches import demand, describe
from neuro_decisions.model.decision import DIRECT, DRIFTS, INCIDENTAL, PARTIAL
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.review.touch import Touch

NOTHING = "This change touches no earlier decision."
_UNKNOWN = "ungraded"
_COLOURS = {DIRECT: "red", PARTIAL: "yellow", INCIDENTAL: "green"}
_LONGEST_QUOTATION = 500
_LONGEST_COMMENT = 60_000  # GitHub refuses one of more than 65,536 characters
_MOST_REASONS = 3
_MOST_BREACHES = 10
_MOST_ANNOTATIONS = 10  # of each level, that GitHub shows for a step
_LEVELS = ("error", "warning", "notice")


def _drift(touch: Touch) -> str:
    return touch.change.drift or _UNKNOWN


def _files(touch: Touch) -> tuple[str, ...]:
    """A guard may require something of files that are all gone."""
    globs = (glob for breach in touch.change.broken for glob in breach.guard.globs)
    return touch.change.files or tuple(globs) or touch.decision.files or (".",)


def _place(touch: Touch) -> str:
    first, *rest = _files(touch)
    line = f":{touch.line}" if touch.line else ""
    return f"{first}{line}{f' and {len(rest):,} more' if rest else ''}"


def _effect(touch: Touch) -> str:
    evidence = touch.change.evidence or "a version of one of its files is not in this clone"
    if touch.change.broken:
        evidence = f"guard broken: it {demand(touch.change.broken[0].guard)}"
        if touch.answer and touch.unanswered:
            return f"{evidence}; being {touch.answer} does not mend that"
    if touch.answer and touch.unanswered:
        return f"{evidence}; it changed again after it was {touch.answer}"
    return f"{evidence}; {touch.answer} in this change" if touch.answer else evidence


def _reasons(touch: Touch) -> list[tuple[str, str]]:
    """What a reviewer should read before letting the change in."""
    decision = touch.decision
    if touch.unanswered not in (DIRECT, PARTIAL):
        return []
    others = touch.change.broken[1:]
    return [
        *(("Also", describe(breach)) for breach in others[:_MOST_BREACHES]),
        *([("Also", f"{len(others) - _MOST_BREACHES:,} more")] if others[_MOST_BREACHES:] else []),
        *(("Rejected", text) for text in decision.rejected[:_MOST_REASONS]),
        *(("Constraint", text) for text in decision.constraints[:_MOST_REASONS]),
    ]


def summary(touches: Sequence[Touch]) -> str:
    counts = Counter(map(_drift, touches))
    parts = [f"{counts[name]:,} {name}" for name in (*DRIFTS[::-1], _UNKNOWN) if counts[name]]
    return f"This change touches {counted(len(touches), 'earlier decision')}: {', '.join(parts)}."


def way_out(decision: str) -> str:
    return (
        f"Add `Reaffirms: {decision}` to a commit's message if it still holds; if not, "
        f"`Invalidates: {decision} REASON`, or `Supersedes: {decision}` under a new `Decision:`."
    )


def way_out_of_guard(decision: str) -> str:
    return (
        f"`Reaffirms:` does not answer for a broken guard. Mend the code; or add `Invalidates: "
        f"{decision} REASON`, or `Supersedes: {decision}` under a new `Decision:`; or state the "
        "decision again with other guards."
    )


def ways_out(failing: Sequence[Touch]) -> list[str]:
    said = []
    for way, broken in ((way_out_of_guard, True), (way_out, False)):
        if ids := [t.decision.id for t in failing if bool(t.change.broken) == broken]:
            said.append(way(ids[0] if len(ids) == 1 else "ID"))
    return said


def guards_summary(touches: Sequence[Touch], count: int) -> str:
    if not count:
        return "No decision in force has a guard."
    if broken := {(t.decision.id, one.guard) for t in touches for one in t.change.broken}:
        return f"{len(broken):,} of {counted(count, 'guard')} broken."
    return "The one guard holds." if count == 1 else f"All {count:,} guards hold."


def text(touches: Sequence[Touch], _fail_on: str | None, closing: str = "") -> str:
    lines = []
    for touch in touches:
        drift = click.style(_drift(touch), fg=_COLOURS.get(_drift(touch)))
        name = click.style(touch.decision.id, fg="cyan")
        lines += [f"{name}  {drift}  {printable(touch.decision.rationale)}"]
        lines += [f"  - {printable(_place(touch))}: {printable(_effect(touch))}"]
        lines += [f"  - {label}: {printable(reason)}" for label, reason in _reasons(touch)]
    return "\n".join([*lines, "", closing or summary(touches)]) if touches else closing or NOTHING


def _inert(words: str) -> str:
    """Markdown that shows these words, and links, mentions, embeds and formats nothing."""
    pieces = re.split(r"`([^`|\\]+)`", printable(shorten(words, _LONGEST_QUOTATION)))
    for at in range(0, len(pieces), 2):
        escaped = re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", pieces[at])
        # An empty comment parts what a forge would take for a mention, a reference or an address.
        pieces[at] = re.sub(r"[@#](?=\w)|:(?=//)|www(?=\.)", r"\g<0><!-- -->", escaped)
    # Two code spans with nothing between them would run together into one longer fence.
    pieces[2:-1:2] = [piece or "<!-- -->" for piece in pieces[2:-1:2]]
    return "".join(f"`{piece}`" if at % 2 else piece for at, piece in enumerate(pieces))


def _worst_first(touches: Sequence[Touch], fail_on: str | None) -> list[Touch]:
    """By the drift that is left unanswered, for where not all are shown."""

    def badness(touch: Touch) -> tuple[bool, int]:
        return touch.fails(fail_on), severity(touch.unanswered) if touch.unanswered else -1

    return sorted(touches, key=badness, reverse=True)


def _row(touch: Touch, fail_on: str | None) -> str:
    said = [_inert(touch.decision.rationale)]
    said += [f"*{label}:* {_inert(reason)}" for label, reason in _reasons(touch)]
    cells = (
        f"**{_drift(touch)}** (fails)" if touch.fails(fail_on) else _drift(touch),
        f"`{touch.decision.id}` {'<br>'.join(said)}",
        f"{_inert(f'`{_place(touch)}`')}: {_inert(_effect(touch))}",
    )
    return f"| {' | '.join(cells)} |"


def markdown(
    touches: Sequence[Touch], fail_on: str | None, closing: str = "", room: int = _LONGEST_COMMENT
) -> str:
    title = "### Guards" if closing else "### Decisions that this change touches"
    lines = [title, "", closing or (summary(touches) if touches else NOTHING)]
    columns = ["", "| drift | decision | what this change does |", "|---|---|---|"]
    told, folded = list[str](), list[str]()
    for touch in _worst_first(touches, fail_on):
        row = _row(touch, fail_on)
        if (room := room - len(row) - 1) < 0:
            break
        harmless = touch.change.drift == INCIDENTAL and not touch.fails(fail_on)
        (folded if harmless else told).append(row)
    if told:
        lines += [*columns, *told]
    if folded:
        title = f"<details><summary>{len(folded):,} whose code is intact</summary>"
        lines += ["", title, *columns, *folded, "", "</details>"]
    if more := len(touches) - len(told) - len(folded):
        lines += ["", f"{more:,} more did not fit; `neuro-decisions check` lists them."]
    for way in ways_out([touch for touch in touches if touch.fails(fail_on or DIRECT)]):
        lines += ["", way]
    return "\n".join(lines)


def pull_request_comment(touches: Sequence[Touch], fail_on: str | None, lost: Sequence[str]) -> str:
    """`lost` are warnings, each with a line for every statement that it is about."""
    warnings = ""
    for cause, *statements in (warning.split("\n  ") for warning in lost):
        listed = "".join(f"- {_inert(statement)}\n" for statement in statements)
        warnings += f"**Warning:** {_inert(cause)}\n\n{listed}\n"
    return warnings + markdown(touches, fail_on, room=_LONGEST_COMMENT - len(warnings))


def _escaped(words: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\r\n{also}" else c for c in words)


def _level(touch: Touch, fail_on: str | None) -> str:
    if touch.fails(fail_on):
        return "error"
    return "notice" if touch.unanswered in (None, INCIDENTAL) else "warning"


def _annotation(touch: Touch, fail_on: str | None) -> str:
    decision = touch.decision
    properties = {
        "file": printable(_files(touch)[0]),
        "line": str(touch.line or ""),
        "title": f"Decision {decision.id}: {_drift(touch)} drift",
    }
    said = [decision.rationale, *(f"{label}: {reason}" for label, reason in _reasons(touch))]
    body = [printable(shorten(line, _LONGEST_QUOTATION)) for line in (*said, _effect(touch))]
    if touch.fails(fail_on):
        body += ways_out([touch])
    listed = ",".join(
        f"{key}={_escaped(value, ':,')}" for key, value in properties.items() if value
    )
    return f"::{_level(touch, fail_on)} {listed}::" + _escaped("\n".join(body))


def github(touches: Sequence[Touch], fail_on: str | None, _closing: str = "") -> str:
    """Where there are more than GitHub shows, the last that it shows counts the rest."""
    lines = []
    for level in _LEVELS:
        found = [t for t in _worst_first(touches, fail_on) if _level(t, fail_on) == level]
        shown = found if len(found) <= _MOST_ANNOTATIONS else found[: _MOST_ANNOTATIONS - 1]
        lines += [_annotation(touch, fail_on) for touch in shown]
        if rest := found[len(shown) :]:
            ids = shorten(" ".join(touch.decision.id for touch in rest), _LONGEST_QUOTATION)
            more = f"{len(rest):,} more decisions"
            said = f"{more}, which `neuro-decisions check` lists: {ids}"
            lines.append(f"::{level} title={_escaped(more, ',')}::{said}")
    return "\n".join(lines)


FORMATS: dict[str, Callable[[Sequence[Touch], str | None, str], str]] = {
    "text": text,
    "markdown": markdown,
    "github": github,
}
