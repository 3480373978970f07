"""Which files a tool call reads or edits, and where in them. Hosts spell this in many ways."""

from __future__ import annotations

import json

from neuro_decisions.rules.tuples import NamedTuple

MOST_FILES = 200

_PATH_KEYS = (
    "file_path",
    "path",
    "filePath",
    "absolute_path",
    "notebook_path",
    "target_file",
)
_OLD_KEYS = ("old_string", "old_str", "oldString")
_WHOLE_KEYS = ("content", "contents", "file_text")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_READERS = ("cat", "sed", "head", "tail", "nl", "bat", "less", "awk", "type", "get-content")


class Touch(NamedTuple):
    path: str  # as the host gave it
    replaced: str = ""  # the text that an edit takes away, or that stands around an insertion
    lines: tuple[int, int] | None = None  # the part that is read, counted from 1
    written: str | None = None  # the whole new content, when a tool overwrites the file


def text_at(fields: dict[str, object], *keys: str) -> str:
    """The first of `keys` that holds text."""
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def touches(arguments: object) -> list[Touch]:
    """From a tool's arguments: an object, the same as a JSON string, a patch or a command."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return []
    if isinstance(arguments, dict):
        if path := text_at(arguments, *_PATH_KEYS):
            written = text_at(arguments, *_WHOLE_KEYS) or None
            return [Touch(path, _replaced(arguments), _lines(arguments), written)]
        arguments = arguments.get("command") or text_at(arguments, "cmd", "patch", "input")
    if isinstance(arguments, list):
        arguments = "\n".join(word for word in arguments if isinstance(word, str))
    if not isinstance(arguments, str):
        return []
    return (_in_patch(arguments) or _in_command(arguments))[:MOST_FILES]


def _replaced(arguments: dict[str, object]) -> str:
    several = arguments.get("edits")
    edits = several if isinstance(several, list) else [arguments]
    return "\n".join(text_at(edit, *_OLD_KEYS) for edit in edits if isinstance(edit, dict))


def _lines(arguments: dict[str, object]) -> tuple[int, int] | None:
    match arguments:
        case {"view_range": [int(first), int(last)]} | {
            "start_line": int(first),
            "end_line": int(last),
        }:
            return (first, last) if first <= last else None
        case {"offset": int(first), "limit": int(count)}:
            return first, first + count - 1
    return None


def _in_patch(patch: str) -> list[Touch]:
    """The files of an `apply_patch` envelope, each with the lines that it loses."""
    removed: dict[str, list[str]] = {}
    around: dict[str, list[str]] = {}
    path = None
    for line in patch.splitlines():
        if line.startswith(_PATCH_HEADS):
            named = line.partition(": ")[2].strip()
            removed.setdefault(named, [])
            around.setdefault(named, [])
            if path is None or not line.startswith("*** Move to: "):
                path = named
        elif path is not None and line.startswith(("-", " ", "@@")):
            (removed if line[0] == "-" else around)[path].append(line[1:].lstrip("@"))
    return [Touch(name, "\n".join(removed[name] or around[name])) for name in removed]


def _in_command(command: str) -> list[Touch]:
    """The words after `cat`, `sed` and their like. One that is no file matches no decision."""
    if not any(reader in command.lower() for reader in _READERS):
        return []
    import shlex

    lexer = shlex.shlex(command[:10_000].replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.escape = ""  # a Windows path is likelier than an escaped space
    try:
        words = list(lexer)
    except ValueError:
        return []
    found = []
    program = lines = None
    for word in words:
        first, _, last = word.removesuffix("p").partition(",")
        if not word.strip(";&|()"):
            program = lines = None
        elif program is None:
            program = word.rpartition("/")[2].lower()
        elif program == "sed" and first.isdecimal() and last.isdecimal():
            lines = (int(first[:9]), int(last[:9]))
        elif program in _READERS and not word.startswith("-"):
            found.append(Touch(word, lines=lines))
    return found
