"""What looks like decision files and is not read. This walks the whole tree: no read may ask."""

import json
from collections.abc import Collection, Iterator

from neuro_decisions.adr import locations
from neuro_decisions.adr.file_kinds import SUFFIXES
from neuro_decisions.git.checkout import unignored_files
from neuro_decisions.index.adr_files.by_content import looks_like_record
from neuro_decisions.index.adr_files.discovery import survey
from neuro_decisions.index.adr_files.reader import AdrReader
from neuro_decisions.index.adr_files.update import Versions
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.store.index.records import file_decisions, unread
from neuro_decisions.store.index.schema import FILE_OWNER

_MOST_OPENED = 5_000
_MOST_NAMED = 10
_OTHER_FORMATS = (
    *(".txt", ".text", ".org", ".textile", ".wiki", ".tex", ".typ", ".rest", ".asc", ".qmd"),
    *(".html", ".htm", ".doc", ".docx", ".odt", ".pdf", ".yaml", ".yml"),
)


def _these(paths: list[str]) -> str:
    more = f" and {counted(len(paths) - 1, 'more file')} look" if paths[1:] else " looks"
    return f"{paths[0]}{more} like {'decision records' if paths[1:] else 'a decision record'}"


def _in_other_formats(paths: list[str], homes: Collection[str]) -> Iterator[str]:
    """One with the number of a file that can be read is its attachment, or a copy."""

    def place(path: str) -> tuple[str, object]:
        return locations.home_of(path), locations.number_of(path) or locations.date_of(path)

    taken = {place(path) for path in paths if path.lower().endswith(SUFFIXES)}
    folders: dict[str, list[str]] = {}
    for path in paths:
        if path.lower().endswith(_OTHER_FORMATS) and place(path)[1] and place(path) not in taken:
            home = locations.home_of(path)
            if home in homes or locations.usual_folder(path) == home:
                folders.setdefault(home, []).append(path)
    for held in folders.values():
        yield f"{_these(held)}, but only Markdown, reStructuredText and AsciiDoc are read"


def _by_folder(reader: AdrReader, paths: list[str]) -> dict[str, list[str]]:
    """Those that have the parts of a record, by the folder that a setting would name."""
    ours = (p for p in paths if not locations.is_foreign(p.rpartition("/")[0], examples=False))
    pages = (p for p in ours if locations.is_record_name(p) or locations.is_front_page(p))
    folders: dict[str, list[str]] = {}
    for path in sorted(pages, key=lambda p: (not locations.is_numbered(p), p))[:_MOST_OPENED]:
        if looks_like_record(reader, path):
            home = path.rpartition("/")[0]
            home = home.rpartition("/")[0] if locations.is_front_page(path) else home
            folders.setdefault(home, []).append(path)
    # A lone page may be a design note, or a guide to writing records.
    return {f: held for f, held in folders.items() if held[1:] or locations.number_of(held[0])}


def _unfilled(ws: Workspace, read: Versions) -> Iterator[str]:
    """A numbered file that gave neither a record nor a warning."""
    said = {FILE_OWNER + decision for decision in file_decisions(ws.index)}
    warned = unread(ws.index)
    for path, (owner, _, _) in read.items():
        is_silent = owner not in said and not any(line.startswith(path) for line in warned)
        if is_silent and locations.number_of(path) and "template" not in path.lower():
            yield f"{path} is taken for a template: it is empty, or its status lists the choices"


def passed_over(ws: Workspace) -> list[str]:
    if ws.repo.root is None:
        return []
    read = json.loads(ws.meta.get("adr", "{}"))
    files = sorted(unignored_files(ws.repo))
    left = [path for path in files if path.lower().endswith(SUFFIXES) and path not in read]
    with AdrReader(ws.repo, ws.index) as reader:
        found = survey(reader, ws.settings)
        new = {
            folder
            for path in filter(locations.is_record_name, left)
            if (folder := locations.usual_folder(path)) and folder not in found.usual
        }
        left = [path for path in left if locations.usual_folder(path) not in new]
        folders = _by_folder(reader, [path for path in left if reader.is_checked_out(path)])
    warnings = [
        f"{folder} is new, and is not read until it is committed or named in decisions.adrDirs"
        for folder in sorted(new)
    ]
    warnings += _unfilled(ws, read)
    warnings += _in_other_formats(files, {*found.named, *found.by_content})
    for folder, held in sorted(folders.items(), key=lambda pair: -len(pair[1]))[:_MOST_NAMED]:
        way_out = f"add {folder or '.'} to decisions.adrDirs"
        if folder in found.by_content:
            way_out = "run scan --rebuild"
        warnings.append(f"{_these(held)}; to have that folder read, {way_out}")
    return warnings
