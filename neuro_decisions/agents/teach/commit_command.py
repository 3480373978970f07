"""The `git commit` in a shell command: where it runs, what it takes in, and its message."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST = 100_000
_HERE_DOCUMENT = re.compile(
    r"""<<-?[ \t]*(?:'(\w+)'|"(\w+)"|\\?(\w+))([^\n]*)\n(.*?)^[ \t]*(?:\1|\2|\3)(?=[ \t]*$|\))""",
    re.DOTALL | re.MULTILINE,
)
_HERE_STRING = re.compile(r"""@(['"])\n(.*?)\n\1@""", re.DOTALL)  # PowerShell's
_ESCAPED = re.compile(r"(?<!\S)\$'((?:[^'\\]|\\.)*)'")
_QUOTED_OR_COMMENT = re.compile(r"""('[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.)|(?<!\S)#.*""")
_HELD = re.compile("\0(\\d+)\0")
_CATTED = re.compile(r"\$\(\s*cat\s*(\0\d+\0)\s*\)")
_VALUED_FOR_GIT = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_LONG_NAMES = {"-m": "--message", "-F": "--file", "-a": "--all", "-i": "--include"}
_VALUED = (
    *("--message", "--file", "--trailer", "--author", "--date", "--cleanup", "--fixup"),
    *("--squash", "--reuse-message", "--reedit-message", "--template", "-C", "-c", "-t"),
)
_NO_COMMIT = ("--dry-run", "--help", "-h", "--short", "--porcelain")
# A fixup's message is thrown away, and the rest take theirs from where we do not look.
_NOT_ITS_OWN = ("--fixup", "--reuse-message", "--reedit-message", "-C", "-c")


class CommitCommand(NamedTuple):
    folder: str
    message: str | None  # None when only running the command would tell
    added: list[str]  # paths or globs, in full, whose files are taken as they are now; '' is all
    updated: list[str]  # the same, but only those that git tracks
    removed: list[str]
    only: list[str]  # if there are any, whatever else is staged is left out
    amends: bool


def _unescaped(text: str) -> str:
    return text.replace("\\n", "\n").replace("\\'", "'")


def _set_aside(script: str) -> tuple[str, list[str]]:
    """The script with a marker in place of each text that is quoted as shlex cannot read."""
    texts: list[str] = []

    def marker(text: str) -> str:
        texts.append(text)
        return f"\0{len(texts) - 1}\0"

    script = script[:_LONGEST].replace("\0", "").replace("\r\n", "\n")
    script = _HERE_DOCUMENT.sub(lambda found: f" {marker(found[5])}{found[4]}", script)
    script = _HERE_STRING.sub(lambda found: marker(found[2]), script)
    script = _ESCAPED.sub(lambda found: marker(_unescaped(found[1])), script)
    script = _QUOTED_OR_COMMENT.sub(r"\1", _CATTED.sub(r"\1", script))
    return script.replace("\\`", "`"), texts


def _commands(script: str) -> list[list[str]]:
    lexer = shlex.shlex(script.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    commands: list[list[str]] = [[]]
    with contextlib.suppress(ValueError):  # a quotation that never ends
        for word in lexer:
            if word.strip(";&|()\n") or not word:
                commands[-1].append(word)
            else:
                commands.append([])
    return [words for words in commands if words]


def _redirected(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """The command's own words, and what follows each `<` or `>`."""
    own: list[str] = []
    ends, rest = {}, iter(words)
    for word in rest:
        if word[:1] in ("<", ">") and not word.strip("<>&"):
            ends[word] = next(rest, "")
            if own and own[-1] in ("1", "2"):
                own.pop()
        else:
            own.append(word)
    return own, ends


def _options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value. A path has the name ''."""
    rest = iter(words)
    for word in rest:
        if word == "--":
            yield from (("", path) for path in rest)
        elif word.startswith("--"):
            name, has_value, value = word.partition("=")
            yield name, next(rest, "") if name in _VALUED and not has_value else value
        elif word.startswith("-"):
            for at, letter in enumerate(word[1:], 2):
                name = _LONG_NAMES.get(f"-{letter}", f"-{letter}")
                yield name, (word[at:] or next(rest, "")) if name in _VALUED else ""
                if name in _VALUED or letter in "Su":
                    break
        elif not _HELD.fullmatch(word):
            yield "", word


def _git_command(words: list[str], folder: str) -> tuple[str, list[str], str]:
    """Which it is, if it is one of git's; its arguments; and the folder that it runs in."""
    while words and (re.match(r"\w+=", words[0]) or words[0] in ("env", "command", "then", "{")):
        words = words[1:]
    if not words or re.split(r"[/\\]", words[0])[-1].lower() not in ("git", "git.exe"):
        return "", [], folder
    rest = iter(words[1:])
    for word in rest:
        if not word.startswith("-"):
            return word, [*rest], folder
        value = next(rest, "") if word in _VALUED_FOR_GIT else ""
        folder = os.path.join(folder, value) if word == "-C" else folder
    return "", [], folder


def _message(options: list[tuple[str, str]], files: dict[str, str], folder: str) -> str | None:
    """`files` are those that the command itself writes, and `-` for its input."""
    paragraphs = [value for name, value in options if name == "--message"]
    for name in (value for name, value in options if name == "--file"):
        path = os.path.join(folder, name)
        if name in files:
            paragraphs.append(files[name])
        elif name != "-" and os.path.isfile(path):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                paragraphs.append(file.read(_LONGEST))
    is_computed = any(re.search(r"\$\(|^\$\{?\w+\}?$", text) for text in paragraphs)
    if not paragraphs or is_computed or any(name in _NOT_ITS_OWN for name, _ in options):
        return None
    trailers = (re.sub(r"^([\w-]+)=", r"\1: ", v) for name, v in options if name == "--trailer")
    return "\n\n".join([*paragraphs, "\n".join(trailers)])


def read_commit(script: str, folder: str) -> CommitCommand | None:
    """The first, as the files are not known past that. `folder` is where the script starts."""
    script, texts = _set_aside(script)
    staged: dict[str, list[str]] = {"added": [], "updated": [], "removed": []}
    files: dict[str, str] = {}
    for command in _commands(script):
        words, ends = _redirected(command)
        fed = next(filter(_HELD.fullmatch, words), ends.get("<<<"))
        if words[:1] in (["echo"], ["printf"]):
            fed = _unescaped("\n".join(words[1:]))
        verb, arguments, there = _git_command(words, folder)
        options = [*_options(arguments)]
        names = {name for name, _ in options}
        paths = [os.path.join(there, value) for name, value in options if not name]
        if words[:1] == ["cd"]:
            folder = os.path.join(folder, os.path.expanduser(words[-1]))
        elif verb in ("add", "stage"):
            staged["updated" if names & {"-u", "--update"} else "added"] += paths or [""]
        elif verb == "rm":
            staged["removed"] += paths
        elif verb == "commit" and names.isdisjoint(_NO_COMMIT):
            if not paths and names & {"-o", "--only"}:
                return None  # it changes no file
            if fed and fed not in (value for _, value in options):
                files["-"] = fed
            only = [] if "--include" in names else paths
            staged["updated"] += [""] if "--all" in names else paths
            message = _message(options, files, there)
            message = message and _HELD.sub(lambda found: texts[int(found[1])], message)
            return CommitCommand(there, message, **staged, only=only, amends="--amend" in names)
        elif fed:
            files[ends.get(">", "-")] = fed
    return None
