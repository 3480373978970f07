"""Journal entries as lines of text."""

from collections.abc import Sequence

import click

from neuro_decisions.model.journal import ABANDONED, ACTIVE, COMPLETED, Entry
from neuro_decisions.model.text import printable

_COLOURS = {ACTIVE: "green", COMPLETED: "blue", ABANDONED: "red"}


def _remarks(entry: Entry) -> str:
    remarks = (
        entry.confidence is not None and f"{entry.confidence}% confident",
        entry.parent_id and f"{entry.parent_id} {(entry.edge_type or '').replace('_', ' ')} it",
        entry.promoted_to and f"promoted to {entry.promoted_to}",
    )
    said = "; ".join(remark for remark in remarks if remark)
    return click.style(f"  ({said})", dim=True) if said else ""


def entry_lines(entries: Sequence[Entry]) -> list[str]:
    """Id, type, status, date and title."""
    type_width = max((len(entry.node_type) for entry in entries), default=0)
    status_width = max((len(entry.status) for entry in entries), default=0)
    return [
        "  ".join(
            (
                click.style(entry.id, fg="cyan"),
                entry.node_type.ljust(type_width),
                click.style(entry.status.ljust(status_width), fg=_COLOURS[entry.status]),
                click.style(entry.date[:10], dim=True),
                printable(entry.title) + _remarks(entry),
            )
        )
        for entry in entries
    ]
