"""Which files a tool call reads or edits, and where in them. Hosts spell this in many ways."""

import json
import os

from neuro_decisions.agents.shell_reads import reads
from neuro_decisions.recall.signals.focus import FileAccess

MOST_FILES = 200

_PATH_KEYS = ("file_path", "path", "filePath", "absolute_path", "notebook_path", "target_file")
_OLD_KEYS = ("old_string", "old_str", "oldString")
_NEW_KEYS = ("new_string", "new_str", "newString")
_WHOLE_KEYS = ("content", "contents", "file_text")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_TAKING_A_SCRIPT = {"-c", "-lc", "-command"}


def text_at(fields: dict[str, object], *keys: str) -> str:
    """The first of `keys` that holds text."""
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def touches(arguments: object) -> list[FileAccess]:
    """From a tool's arguments: an object, the same as a JSON string, a patch or a command."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return []
    if isinstance(arguments, dict):
        if path := text_at(arguments, *_PATH_KEYS):
            whole = any(isinstance(arguments.get(key), str) for key in _WHOLE_KEYS)
            written = text_at(arguments, *_WHOLE_KEYS) if whole else None
            return [FileAccess(path, _edits(arguments), _lines(arguments), written)]
        folder = text_at(arguments, "workdir", "dir_path")
        command = arguments.get("command") or text_at(arguments, "cmd", "patch", "input")
        return [t._replace(path=os.path.join(folder, t.path)) for t in _in_text(command)]
    return _in_text(arguments)


def _in_text(arguments: object) -> list[FileAccess]:
    if isinstance(arguments, list):
        words = [word for word in arguments if isinstance(word, str)]
        is_script = len(words) > 2 and words[-2].lower() in _TAKING_A_SCRIPT
        arguments = words[-1] if is_script else " ".join(words)
    if not isinstance(arguments, str):
        return []
    return (_in_patch(arguments) or reads(arguments))[:MOST_FILES]


def _edits(arguments: dict[str, object]) -> tuple[tuple[str, str], ...]:
    several = arguments.get("edits")
    edits = several if isinstance(several, list) else [arguments]
    pairs = [(text_at(e, *_OLD_KEYS), text_at(e, *_NEW_KEYS)) for e in edits if isinstance(e, dict)]
    return tuple(filter(any, pairs))


def _lines(arguments: dict[str, object]) -> tuple[int, int] | None:
    match arguments:
        case {"view_range": [int(first), int(last)]} | {
            "start_line": int(first),
            "end_line": int(last),
        }:
            return (first, last) if first <= last else None
        case {"offset": int(first), "limit": int(count)}:
            return first, first + count - 1
        case {"limit": int(count)}:
            return 1, count
    return None


def _in_patch(patch: str) -> list[FileAccess]:
    """The files of an `apply_patch` envelope, each with the two sides of its hunks."""
    hunks: dict[str, list[list[str]]] = {}
    current: list[list[str]] = []
    whole = set()  # the files that it makes or deletes
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith("*** End Patch"):
            current = []
        elif line.startswith(_PATCH_HEADS):
            named = hunks.setdefault(path := line.partition(": ")[2].strip(), [])
            if line.startswith(("*** Add File: ", "*** Delete File: ")):
                whole.add(path)
            if not line.startswith("*** Move to: "):
                current = named
                current.append([])
        elif current and line.startswith("@@"):
            current.append([])
        elif current and line[:1] in ("", " ", "-", "+"):
            current[-1].append(line)

    def side(hunk: list[str], other: str) -> str:
        return "\n".join(line[1:] for line in hunk if line[:1] != other).strip("\n")

    def access(path: str, its: list[list[str]]) -> FileAccess:
        edits = tuple((old, side(hunk, "-")) for hunk in its if (old := side(hunk, "+")))
        if edits or path not in whole:
            return FileAccess(path, edits)
        return FileAccess(path, written="\n".join(side(hunk, "-") for hunk in its))

    return [access(path, its) for path, its in hunks.items()]
