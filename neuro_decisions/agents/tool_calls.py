"""Which files a tool call reads or edits, and where in them. Hosts spell this in many ways."""

import json
import os

from neuro_decisions.agents.shell_reads import reads
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.signals.focus import FileAccess

MOST_FILES = 200

PATH_KEYS = ("file_path", "path", "filePath", "absolute_path", "notebook_path", "target_file")
OLD_KEYS = ("old_string", "old_str", "oldString")
NEW_KEYS = ("new_string", "new_str", "newString")
WHOLE_KEYS = ("content", "contents", "file_text")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_TAKING_A_SCRIPT = {"-c", "-lc", "-command"}


def text_at(fields: dict[str, object], *keys: str) -> str:
    """The first of `keys` that holds text."""
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def fields_of(arguments: object) -> dict[str, object]:
    """A tool's arguments are an object, the same as a JSON string, a patch or a command."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return {}
    return arguments if isinstance(arguments, dict) else {"command": arguments}


def script_of(fields: dict[str, object]) -> tuple[str, str]:
    """A patch or a shell command, and the folder that it starts in, from the agent's own."""
    script = fields.get("command") or text_at(fields, "cmd", "patch", "patchText", "input")
    if isinstance(script, list):
        words = [word for word in script if isinstance(word, str)]
        is_script = len(words) > 2 and words[-2].lower() in _TAKING_A_SCRIPT
        script = words[-1] if is_script else " ".join(words)
    return script if isinstance(script, str) else "", text_at(fields, "workdir", "dir_path")


def touches(arguments: object) -> list[FileAccess]:
    fields = fields_of(arguments)
    if path := text_at(fields, *PATH_KEYS):
        whole = any(isinstance(fields.get(key), str) for key in WHOLE_KEYS)
        written = text_at(fields, *WHOLE_KEYS) if whole else None
        return [FileAccess(path, _edits(fields), _lines(fields), written)]
    script, folder = script_of(fields)
    found = (_in_patch(script) or reads(script))[:MOST_FILES]
    return [touch._replace(path=os.path.join(folder, touch.path)) for touch in found]


def _edits(arguments: dict[str, object]) -> tuple[tuple[str, str], ...]:
    several = arguments.get("edits")
    edits = several if isinstance(several, list) else [arguments]
    pairs = [(text_at(e, *OLD_KEYS), text_at(e, *NEW_KEYS)) for e in edits if isinstance(e, dict)]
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


class PatchedFile(NamedTuple):
    """One file of an `apply_patch` envelope."""

    action: str  # Add, Update or Delete
    path: str
    moves: list[str]  # its new path, if it gets one
    hunks: list[list[str]]  # each opens with its `@@` line, which the first may lack


def patched_files(patch: str) -> list[PatchedFile]:
    files: list[PatchedFile] = []
    is_open = False
    for line in patch.replace("\r\n", "\n").split("\n"):
        path = line.partition(": ")[2].strip()
        if line.startswith(_PATCH_HEADS):
            files.append(PatchedFile(line.split()[1], path, [], [["@@"]]))
            is_open = True
        elif not is_open or line.startswith("*** End Patch"):
            is_open = False
        elif line.startswith("*** Move to: "):
            files[-1].moves.append(path)
        elif line.startswith("@@"):
            files[-1].hunks.append([line])
        elif line[:1] in ("", " ", "-", "+"):
            files[-1].hunks[-1].append(line)
    return files


def _in_patch(patch: str) -> list[FileAccess]:
    """The files of an `apply_patch` envelope, each with the two sides of its hunks."""
    hunks: dict[str, list[list[str]]] = {}
    whole = set()  # the files that it makes or deletes
    for file in patched_files(patch):
        hunks.setdefault(file.path, []).extend(hunk[1:] for hunk in file.hunks)
        for path in file.moves:
            hunks.setdefault(path, [])
        if file.action != "Update":
            whole.add(file.path)

    def side(hunk: list[str], other: str) -> str:
        return "\n".join(line[1:] for line in hunk if line[:1] != other).strip("\n")

    def access(path: str, its: list[list[str]]) -> FileAccess:
        edits = tuple((old, side(hunk, "-")) for hunk in its if (old := side(hunk, "+")))
        if edits or path not in whole:
            return FileAccess(path, edits)
        return FileAccess(path, written="\n".join(side(hunk, "-") for hunk in its))

    return [access(path, its) for path, its in hunks.items()]
