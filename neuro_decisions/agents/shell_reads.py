"""The files that a command for sh or PowerShell reads. A word that is no file matches nothing."""

import contextlib
import os
from collections.abc import Iterator
from itertools import pairwise

from neuro_decisions.recall.signals.focus import FileAccess

_POSIX = ("cat", "sed", "head", "tail", "nl", "bat", "less", "awk")
_SEARCHING = ("select-string", "sls")
_CMDLETS = ("get-content", "gc", "type", *_SEARCHING)
_MOVING = ("cd", "pushd", "chdir", "set-location", "sl", "push-location")
_PATHS = ("path", "literalpath", "lp", "pspath")
_COUNTS = ("totalcount", "head", "first")
# PowerShell's parameters that take a value. The others are switches.
_VALUED = (
    *(*_PATHS, *_COUNTS, "tail", "last", "skip", "readcount", "encoding", "delimiter", "filter"),
    *("include", "exclude", "pattern", "context", "erroraction", "ea"),
)
_IN_PLACE = ("-i", "-Ei", "-ri", "-zi", "--in-place")
_LONGEST = 10_000


def _as_path(word: str) -> str:
    if os.name == "nt" and word[0:3:2] == "//" and word[1].isalpha():
        word = f"{word[1]}:{word[2:]}"  # Git Bash writes C:/src as /c/src
    return word.replace("\\", "/")


def _commands(script: str) -> list[list[str]]:
    import shlex

    # The line breaks stay, as they end comments.
    script = script[:_LONGEST].replace("\r\n", "\n").replace("\\\n", " ").replace("`\n", " ")
    lexer = shlex.shlex(script.replace("\n", " \n; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.escape = ""  # a Windows path is likelier than an escaped space
    commands: list[list[str]] = [[]]
    # An apostrophe in a here-document opens a quotation; the words before it still count.
    with contextlib.suppress(ValueError):
        for word in lexer:
            if word.strip(";&|()={}"):
                commands[-1].append(_as_path(word))
            else:
                commands.append([])
    return [words for words in commands if words]


def _parameters(words: list[str]) -> dict[str, list[str]]:
    """A cmdlet's values by their parameter's name; under '' those that have none."""
    found: dict[str, list[str]] = {"": []}
    name = ""
    for word in words:
        if word.startswith("-"):
            name, _, word = word[1:].partition(":")
            name = name.lower() if name.lower() in _VALUED else ""
        if word:
            found.setdefault(name, []).append(word)
            name = name if word.endswith(",") else ""
    return found


def _number(given: dict[str, list[str]], *names: str) -> int:
    words = (word for name in names for word in given.get(name, ()))
    return next((int(word[:9]) for word in words if word.isdecimal()), 0)


def _by_cmdlet(program: str, words: list[str], following: list[str]) -> Iterator[FileAccess]:
    given = _parameters(words)
    loose = given[""][1:] if program in _SEARCHING and "pattern" not in given else given[""]
    skipped, count = 0, _number(given, *_COUNTS)
    if program not in _SEARCHING and following and following[0].lower().startswith("select"):
        selected = _parameters(following[1:])
        skipped, count = _number(selected, "skip"), _number(selected, "first") or count
    lines = (skipped + 1, skipped + count) if count else None
    for word in [word for name in _PATHS for word in given.get(name, ())] or loose:
        yield from (FileAccess(path, lines=lines) for path in word.split(",") if path)


def _by_program(program: str, words: list[str]) -> Iterator[FileAccess]:
    lines = None
    for word in words:
        first, _, last = word.removesuffix("p").partition(",")
        if program == "sed" and first.isdecimal() and last.isdecimal():
            lines = (int(first[:9]), int(last[:9]))
        elif not word.startswith("-"):
            yield FileAccess(word, lines=lines)


def also_writes(script: str) -> bool:
    """Whether one of those readers edits in place, or has its output sent to a file."""
    for program, *words in _commands(script):
        ends = (end for word, end in pairwise(words) if word in (">", ">>"))
        in_place = any(word.startswith(_IN_PLACE) for word in words) and program == "sed"
        if in_place or (program in _POSIX and any(end != "/dev/null" for end in ends)):
            return True
    return False


def reads(script: str) -> list[FileAccess]:
    if not any(reader in script.lower() for reader in (*_POSIX, *_CMDLETS)):
        return []
    commands = _commands(script)
    found: list[FileAccess] = []
    folder = ""
    for (first, *words), following in zip(commands, [*commands[1:], []], strict=False):
        program = first.rpartition("/")[2].lower().removesuffix(".exe")
        if program in _MOVING:
            folder = os.path.join(folder, *(word for word in words if not word.startswith("-")))
        elif program in _CMDLETS or program in _POSIX:
            is_cmdlet = program in _CMDLETS
            own = (
                _by_cmdlet(program, words, following) if is_cmdlet else _by_program(program, words)
            )
            found += (one._replace(path=os.path.join(folder, one.path)) for one in own)
    return found
