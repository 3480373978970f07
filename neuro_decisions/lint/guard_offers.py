"""A guard that would keep a small change: against what it takes out, or for what it sets."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.drift.hunks import hunks
from neuro_decisions.drift.judge import FileDrift
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.guards.matching import lines_in, text_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import FORBID, REQUIRE, Guard
from neuro_decisions.model.keys import is_coined
from neuro_decisions.source.definitions import defining
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import language_of
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.source.routine_lines import import_lines, is_a_stamp
from neuro_decisions.store.refusal_log import RefusalLog
from neuro_decisions.trailers.guard_lines import write_guard

# In a larger change, no one thing is the point.
_MOST_FILES = 5
_MOST_LINES = 30
_MOST_LINES_BESIDE_A_CALL = 8
_MOST_LINES_BESIDE_A_NEW_SETTING = 3
_LONGEST_LINE = 300

_CALL = re.compile(r"(?<![\w.$>:])((?:[^\W\d]\w*(?:\.|::))*[^\W\d]\w*)\(")
_SETTING = re.compile(
    r"""(?:(?:export|const|let|var|val|pub|static|final|public|private|int|long|boolean) )*"""
    r"""(["']?(?P<key>[^\W\d][\w.-]*)["']? *[:=] *(?P<value>["']?[\w.-]{1,24}["']?))[,;]?"""
    r"""(?: +(?:#|//).*)?"""
)
_SWITCH = re.compile(r"""(?i)["']?(?:true|false|yes|no|on|off|-?\d[\d_.]*[a-z]{0,3})["']?""")
_PLAIN_KEYS = ("timeout", "retries", "replicas", "workers", "threads", "concurrency", "strict")
_ROUTINE_KEY = re.compile(r"(?i)version|release|revision|date|year|serial|(?:^|[_-])(?:id|tag)$")
_ROUTINE_CALL = re.compile(
    r"^(?:self|this|super|(?i:log)\w*|console)\.|^log[A-Z_]|(?:Error|Exception)$"
)
_NOTORIOUS = ("eval", "exec", "system", "sleep", "gets", "strcpy", "sprintf")


class Offer(NamedTuple):
    guard: Guard
    because: str

    @property
    def line(self) -> str:
        return f"{self.guard.kind.capitalize()}: {write_guard(self.guard)}"

    def to_json(self) -> dict[str, object]:
        return self.guard.to_json() | {"trailer": self.line, "because": self.because}


class _Patched(NamedTuple):
    path: str
    old: bytes
    new: bytes
    removed: list[str]
    added: list[str]

    def turns(self, kind: str, pattern: str) -> bool:
        """Whether such a guard was broken here, and now holds."""
        before, after = (bool(lines_in(self.path, side, pattern)) for side in (self.old, self.new))
        return (before, after) == ((True, False) if kind == FORBID else (False, True))


def _edited(ws: Workspace, changes: Sequence[FileChange]) -> list[_Patched]:
    """Nothing, unless the change is small and adds, moves or deletes no file of code."""
    paths = ((change, change.renamed_to or change.path) for change in changes)
    written = [
        change
        for change, path in paths
        if role_of(path) == SOURCE and not is_generated_path(path, ws.settings.generated)
    ]
    if len(written) > _MOST_FILES or any(c.renamed_to or not (c.old and c.new) for c in written):
        return []
    files = []
    with Blobs(ws.repo) as blobs:
        for path, *ids, _ in written:
            old, new = (blobs.read(str(blob)) for blob in ids)
            if old and new and not looks_generated(path, new):
                lines = [line for hunk in hunks(old, new, FileDrift()) for line in hunk.lines]
                sides = ([x[1:_LONGEST_LINE].strip() for x in lines if x[0] == s] for s in "-+")
                files.append(_Patched(path, old, new, *([*filter(None, side)] for side in sides)))
    return files if _size(files) <= _MOST_LINES else []


def _size(files: Sequence[_Patched]) -> int:
    return sum(len(file.removed) + len(file.added) for file in files)


def _settings(lines: Sequence[str]) -> dict[str, re.Match[str]]:
    """Those with a number or a switch for a value: a name or a version changes in due course."""
    found = (_SETTING.fullmatch(line) for line in lines if not is_a_stamp(line))
    return {
        each["key"]: each
        for each in filter(None, found)
        if _SWITCH.fullmatch(each["value"]) and not _ROUTINE_KEY.search(each["key"])
        if is_coined(each["key"].replace("-", "_")) or each["key"].lower() in _PLAIN_KEYS
    }


def _set(file: _Patched, size: int) -> Iterator[tuple[str, str, str]]:
    before, after = _settings(file.removed), _settings(file.added)
    is_tiny = size <= _MOST_LINES_BESIDE_A_NEW_SETTING
    for key, setting in after.items():
        if key in before:
            yield REQUIRE, setting[1], f"it was {before[key]['value']}"
        elif is_tiny and not file.removed:
            yield REQUIRE, setting[1], "this change sets it"
    for key in before if is_tiny and not file.added else ():
        yield FORBID, before[key][1], "this change takes it out"


def _is_distinctive(file: _Patched, callee: str) -> bool:
    """A coined name, or a member of something imported; not a method of some variable."""
    first, *rest = re.split(r"\.|::", callee)
    if _ROUTINE_CALL.search(callee) or rest[1:]:
        return False
    if not rest:
        return callee in _NOTORIOUS or is_coined(callee)
    text = text_of(file.old)
    lines = text.split("\n")
    imports = " ".join(lines[number - 1] for number in import_lines(file.path, text))
    is_global = first[0].isupper() and not first.isupper()
    return is_global or first in re.findall(r"\w+", imports)


def _no_longer_called(ws: Workspace, files: Sequence[_Patched]) -> Iterator[tuple[str, str, str]]:
    """Not what is merely moved, or is deleted along with its callers."""
    added = {word for file in files for line in file.added for word in re.findall(r"\w+", line)}
    refusals = RefusalLog(ws.repo)

    def is_deleted(name: str) -> bool:
        old, new = (
            any(defining(file.path, getattr(file, side), name, refusals) for file in files)
            for side in ("old", "new")
        )
        return old and not new

    for file in filter(lambda file: language_of(file.path), files):
        for callee in dict.fromkeys(_CALL.findall("\n".join(file.removed))):
            name = re.split(r"[.:]", callee)[-1]
            if name not in added and _is_distinctive(file, callee) and not is_deleted(name):
                yield FORBID, f"{callee}($$$)", "this change takes out the last such call"


def offers(ws: Workspace, changes: Sequence[FileChange]) -> list[Offer]:
    """One at most: where several would do, the change does not say which matters."""
    files = _edited(ws, changes)
    settings = (each for file in files for each in _set(file, _size(files)))
    calls = _no_longer_called(ws, files) if _size(files) <= _MOST_LINES_BESIDE_A_CALL else ()
    found = []
    for kind, pattern, because in dict.fromkeys((*settings, *calls)):
        paths = tuple(file.path for file in files if file.turns(kind, pattern))
        if paths and all(map(str.isprintable, paths)) and "`" not in "".join(paths):
            # Any one of its files satisfies a `Require`.
            found.append(
                Offer(
                    Guard(kind, " ".join(pattern.split()), paths[:1] if kind == REQUIRE else paths),
                    because,
                )
            )
    return found if len(found) == 1 else []
