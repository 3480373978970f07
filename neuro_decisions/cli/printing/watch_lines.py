"""The events of `watch`, as lines for people."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from neuro_decisions.cli.printing.listing import status_text
from neuro_decisions.model.decision import DIRECT, PARTIAL, title_of
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.review.guard_states import broken_in
from neuro_decisions.watch.news import News

_MOST_OF_A_KIND = 5
_COLOURS = {DIRECT: "red", PARTIAL: "yellow"}
_WIDTH = 8


def _place(event: News) -> str:
    head, branch = event.fields["head"], event.fields["branch"]
    return f"{branch or 'detached'} at {str(head)[:7]}" if head else f"{branch}, with no commit"


def _words(event: News) -> list[str]:
    """The first line, and any that explain it."""
    if event.name == "ready":
        total = counted(int(str(event.fields["total"])), "decision")
        return [f"{total} on {_place(event)}. Ctrl-C stops."]
    if event.decision is None:
        return [_place(event)]
    named = f"{event.decision.id} {shorten(title_of(event.decision), 80)}"
    if event.touch:
        change, line = event.touch.change, event.touch.line
        if change.broken:
            return [named, f"{change.drift}, uncommitted: {change.evidence}"]
        where = change.files[0] + (f":{line}" if line else "")
        return [named, f"{change.drift or 'ungraded'}, uncommitted: {where}: {change.evidence}"]
    if event.name == "mended":
        return [named, "uncommitted: its guards hold again"]
    mended = ["its guards hold again"] if event.fields.get("mended") else []
    if event.name != "status" and not broken_in(event.decision):
        return [named, *mended]
    why = event.decision.stale.evidence if event.decision.stale else event.decision.reason
    now = "now " if event.name == "status" else ""
    return [named, *mended, f"{now}{status_text(event.decision)}{f': {why}' if why else ''}"]


def lines(events: Sequence[News], clock: str) -> Iterator[str]:
    """A branch switch may bring thousands of events, so only the first of each kind are named."""
    if any(event.name == "head" for event in events):  # committing an edit does not undo it
        events = [event for event in events if event.name != "clear"]
    totals, seen = Counter(event.name for event in events), Counter[str]()
    for event in events:
        seen[event.name] += 1
        if seen[event.name] <= _MOST_OF_A_KIND:
            first, *rest = map(printable, _words(event))
        elif seen[event.name] == totals[event.name]:
            first, rest = f"… and {totals[event.name] - _MOST_OF_A_KIND:,} more", []
        else:
            continue
        colour = _COLOURS.get(event.touch.change.drift or "") if event.touch else None
        name = click.style(event.name.ljust(_WIDTH), fg=colour, bold=True)
        yield f"{click.style(clock, dim=True)} {name}{first}"
        yield from (" " * (len(clock) + 1 + _WIDTH) + line for line in rest)
