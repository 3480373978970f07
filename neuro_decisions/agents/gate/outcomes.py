"""The files as a tool call would leave them. A call that its tool would refuse changes none."""

import os
import stat
from collections.abc import Callable, Sequence

from neuro_decisions.agents.tool_calls import (
    MOST_FILES,
    NEW_KEYS,
    OLD_KEYS,
    PATH_KEYS,
    WHOLE_KEYS,
    PatchedFile,
    patched_files,
    script_of,
    text_at,
)
from neuro_decisions.git.process import decode, encode

Edits = dict[str, tuple[bytes | None, bytes | None]]  # before and after; None where it is absent

LARGEST_FILE = 1 << 20
_EVERY_MATCH = ("replace_all", "replaceAll", "allow_multiple")
_READINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    lambda line: line.strip(" \t\ufeff"),
)
_DELETING = ("delete", "delete_file")


class Unforeseeable(Exception):
    """What a file holds, or would hold, cannot be told."""


def on_disk(path: str) -> bytes | None:
    try:
        found = os.lstat(path)
        if not stat.S_ISREG(found.st_mode) or found.st_size > LARGEST_FILE:
            raise Unforeseeable
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        raise Unforeseeable from None


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def _places(lines: Sequence[str], wanted: Sequence[str], start: int = 0) -> list[int]:
    """Where these lines stand. Like the tools, it overlooks white space only if it must."""
    for reading in _READINGS:
        have, want = [*map(reading, lines)], [*map(reading, wanted)]
        starts = (at for at in range(start, len(have)) if have[at] == want[0])
        if found := [at for at in starts if have[at : at + len(want)] == want]:
            return found
    raise Unforeseeable


def _replaced(text: str, edit: dict[str, object]) -> str:
    old, new = _plain(text_at(edit, *OLD_KEYS)), _plain(text_at(edit, *NEW_KEYS))
    if isinstance(line := edit.get("insert_line"), int):
        lines = text.split("\n")
        lines.insert(line, (new or _plain(text_at(edit, "insert_text"))).removesuffix("\n"))
        return "\n".join(lines)
    if not old:  # which makes a file
        if text or not new:
            raise Unforeseeable
        return new
    times = text.count(old)
    if times == 1 or any(map(edit.get, _EVERY_MATCH)) or edit.get("expected_replacements") == times:
        return text.replace(old, new)
    lines, wanted = text.split("\n"), old.removesuffix("\n").split("\n")
    at, *others = _places(lines, wanted)
    if times or others:
        raise Unforeseeable
    margin = lines[at].removesuffix(lines[at].lstrip())
    quoted = wanted[0].removesuffix(wanted[0].lstrip())
    written = (margin + line.removeprefix(quoted) for line in new.removesuffix("\n").split("\n"))
    lines[at : at + len(wanted)] = written
    return "\n".join(lines)


def _patched(text: str, file: PatchedFile) -> str:
    lines, at = text.removesuffix("\n").split("\n") if text else [], 0
    for heading, *hunk in file.hunks:
        if anchor := heading[2:].strip():
            at = _places(lines, [anchor], at)[0]
        while hunk and not hunk[-1]:
            hunk.pop()
        old, new = ([line[1:] for line in hunk if line[:1] != other] for other in "+-")
        if old:
            at = _places(lines, old, at)[0]
            lines[at : at + len(old)] = new
            at += len(new)
        else:
            lines += new
    return "".join(f"{line}\n" for line in lines)


class _Files:
    """The files that one call has changed so far."""

    def __init__(self, folder: str) -> None:
        self.edits: Edits = {}
        self._folder = folder

    def _full(self, path: str) -> str:
        if "\0" in path:
            raise Unforeseeable
        return os.path.realpath(os.path.join(self._folder, os.path.expanduser(path)))

    def _sides(self, path: str) -> tuple[bytes | None, bytes | None]:
        if (full := self._full(path)) not in self.edits:
            self.edits[full] = (old := on_disk(full), old)
        return self.edits[full]

    def read(self, path: str) -> str:
        return _plain(decode(self._sides(path)[1] or b""))

    def write(self, path: str, text: str | None) -> None:
        old, _ = self._sides(path)
        if text is not None and old and old.count(b"\r\n") * 2 > old.count(b"\n"):
            text = text.replace("\n", "\r\n")
        self.edits[self._full(path)] = old, None if text is None else encode(text)


def _apply_patch(files: _Files, patch: str) -> None:
    for file in patched_files(patch)[:MOST_FILES]:
        text = None
        if file.action != "Delete":
            text = _patched("" if file.action == "Add" else files.read(file.path), file)
        files.write(file.path, None)
        files.write((file.moves or [file.path])[0], text)


def _apply_edit(files: _Files, tool: str, path: str, fields: dict[str, object]) -> None:
    several = fields.get("edits")
    if tool.lower() in _DELETING:
        files.write(path, None)
    elif any(isinstance(fields.get(key), str) for key in WHOLE_KEYS):
        files.write(path, _plain(text_at(fields, *WHOLE_KEYS)))
    elif isinstance(several, list) or not fields.keys().isdisjoint((*OLD_KEYS, "insert_line")):
        text = files.read(path)
        for edit in several if isinstance(several, list) else [fields]:
            text = _replaced(text, edit if isinstance(edit, dict) else {})
        files.write(path, text)


def foresee(tool: str, fields: dict[str, object], folder: str) -> Edits:
    """By each file's full path, with links followed. `folder` is the agent's current one."""
    script, within = script_of(fields)
    ahead, is_patch, _ = script.partition("*** Begin Patch")
    # In a shell, a patch may be only text that is written somewhere.
    is_applied = is_patch and (not ahead.strip() or "apply_patch" in ahead)
    if ahead.startswith("cd "):
        within = os.path.join(within, ahead[3:].partition("&&")[0].strip(" '\""))
    files = _Files(os.path.join(folder, within))
    try:
        if path := text_at(fields, *PATH_KEYS):
            _apply_edit(files, tool, path, fields)
        elif is_applied:
            _apply_patch(files, script)
    except (Unforeseeable, UnicodeEncodeError):
        return {}
    return {path: sides for path, sides in files.edits.items() if sides[0] != sides[1]}
