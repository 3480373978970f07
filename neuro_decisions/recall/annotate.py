"""Giving each hit of a code search the decisions that govern its file."""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall import grep_output
from neuro_decisions.recall.governance import citation, governing


class Annotated(NamedTuple):
    line: str
    event: dict[str, Any] | None  # the line, if `rg --json` wrote it
    hit: grep_output.GrepHit | None  # None for context and separators
    governing: list[dict[str, str]]


def annotate(ws: Workspace, lines: Iterable[tuple[int, str]]) -> list[Annotated]:
    """Each line comes with its number, for an error to name."""

    @cache
    def existing(printed: str) -> str | None:
        """A search prints paths from the current folder, unless it was told to use the root."""
        for path in filter(None, (ws.repo.relative(printed), ws.repo.relative(printed, root))):
            if ws.tree.blob(path) or (root and os.path.lexists(os.path.join(root, path))):
                return path
        return None

    def read(number: int, line: str) -> tuple[dict[str, Any] | None, grep_output.GrepHit | None]:
        if event := grep_output.ripgrep_event(line):
            try:
                return event, grep_output.ripgrep_hit(event)
            except ValueError:
                raise DecisionsError(
                    f"line {number} is not a match as `rg --json` writes one; pipe it in unchanged"
                ) from None
        return None, grep_output.text_hit(
            line.removesuffix("\r"), lambda name: bool(existing(name))
        )

    root = ws.repo.root
    batch = [(line, *read(number, line)) for number, line in lines]
    # A file yet to be made is governed too.
    printed = {hit.path for _, _, hit in batch if hit}
    places = {name: existing(name) or ws.repo.relative(name) or "" for name in printed}
    found = governing(ws, set(places.values()) - {""})
    cited = {name: list(map(citation, found.get(path, ()))) for name, path in places.items()}
    return [
        Annotated(line, event, hit, cited[hit.path] if hit else []) for line, event, hit in batch
    ]
