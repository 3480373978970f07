"""The code that an ask names: lines, a definition, a file or a folder."""

import contextlib
import os
import re
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import trees
from neuro_decisions.git.blobs import LARGEST, Blobs
from neuro_decisions.history.line_edits import Listing, Rewrite
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.paths import file_name
from neuro_decisions.model.text import counted
from neuro_decisions.recall.why import spellings
from neuro_decisions.source.canonical import is_binary
from neuro_decisions.source.definitions import defining
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.grammars import SCOPE
from neuro_decisions.source.languages import PARSED_SUFFIXES
from neuro_decisions.source.names import name_parts
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.refusal_log import RefusalLog

_MOST_FILES_PARSED = 40
_MOST_DEFINITIONS = 3
_MOST_USES = 10  # lines, of a name that is defined elsewhere


class CodeLines(NamedTuple):
    """Some lines of a file at HEAD."""

    listing: Listing
    lines: frozenset[int]  # from 0


def file_at_head(ws: Workspace, typed: str) -> str | None:
    """By its path, or by the end of it if no other file's ends so."""
    if path := next(filter(ws.tree.blob, paths := spellings(ws, typed)), None):
        return path
    ending = (
        [p for p in ws.tree.named(file_name(typed)) if p.endswith(f"/{typed}")] if paths else []
    )
    return ending[0] if len(ending) == 1 else None


def _source(ws: Workspace, blobs: Blobs, path: str) -> bytes | None:
    source = blobs.read(str(ws.tree.blob(path)))
    return None if source is None or is_binary(path, source) else source


def whole_file(ws: Workspace, blobs: Blobs, path: str) -> CodeLines | None:
    """None for one that cannot be read by lines."""
    listing = Listing(path, _source(ws, blobs, path) or b"")
    return CodeLines(listing, frozenset(range(len(listing.lines)))) if listing.lines else None


def _as_edited(ws: Workspace, committed: Listing) -> Listing:
    if ws.repo.root and not os.path.islink(full := os.path.join(ws.repo.root, committed.path)):
        with contextlib.suppress(OSError), open(full, "rb") as file:
            return Listing(committed.path, file.read(LARGEST))
    return committed


def lines_of(ws: Workspace, blobs: Blobs, path: str, first: int, last: int) -> CodeLines:
    """The numbers come from an editor, so they are the working tree's, from 1."""
    source = _source(ws, blobs, path)
    if source is None:
        raise DecisionsError(
            f"{path} is binary, too large or not in this clone; ask without a line"
        )
    committed = Listing(path, source)
    edited = _as_edited(ws, committed)
    if not 0 < first <= len(edited.lines):
        raise DecisionsError(
            f"{path} has {counted(len(edited.lines), 'line')}, and no line {first}"
        )
    last = min(last, len(edited.lines))
    while first > 1 and not any(edited.words(n) for n in range(first - 1, last)):
        first = last = first - 1  # a closing bracket or a blank line goes with what is above it
    rewrite = Rewrite(committed, edited)
    asked = range(first - 1, edited.statement(last - 1).stop)
    return CodeLines(
        committed, frozenset(n for line in asked for n in rewrite.edit_of(line).sources)
    )


def definitions_of(ws: Workspace, blobs: Blobs, name: str) -> list[CodeLines]:
    """Or, for a name that no file defines, the few lines that use it."""
    parts = name_parts(name)
    if not parts or "/" in name or not re.fullmatch(r"[\w$?!-]{2,200}", parts[-1]):
        return []
    offline = ws.repo._replace(offline=True)
    paths = trees.files_mentioning(offline, str(ws.repo.head), parts[-1:], PARSED_SUFFIXES)
    paths = [path for path in paths if not is_generated_path(path)]
    paths = [path for path in paths if role_of(path) == SOURCE] or paths
    word = re.compile(rf"(?<![\w$]){re.escape(parts[-1])}(?![\w$])")
    # Parsing is slow, so the files that open a line with the name, or with a keyword and it, lead.
    opening = re.compile(rf"(?m)^[ \t]*+(?:[\w*()]++ ){{0,5}}\*?{word.pattern}".encode())
    sources = {path: _source(ws, blobs, path) or b"" for path in paths[: 10 * _MOST_FILES_PARSED]}
    refusals = RefusalLog(ws.repo)
    defined: list[CodeLines] = []
    used: list[CodeLines] = []
    for path in sorted(sources, key=lambda p: not opening.search(sources[p]))[:_MOST_FILES_PARSED]:
        listing = Listing(path, sources[path])
        found = [d for d in defining(path, sources[path], name, refusals) or () if d.kind != SCOPE]
        if lines := frozenset(n for one in found for n in range(one.first - 1, one.last)):
            defined.append(CodeLines(listing, lines))
        if len(defined) == _MOST_DEFINITIONS:
            break
        uses = (n for n, line in enumerate(listing.lines) if name in line and word.search(line))
        used.append(CodeLines(listing, frozenset(uses)))
    uses_are_few = sum(len(one.lines) for one in used) <= _MOST_USES
    return defined or [one for one in used if one.lines and uses_are_few]
