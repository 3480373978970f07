"""Trailers in a fenced block of our own, which a forge may show, wrap and copy into a squash.

Nothing in it is guessed. An entry starts with a key, with `* ` for a commit's subject, with `> `
for its prose, or with `This reverts`, and any other line goes on with the entry above. A backslash
parts what would be taken for one of those starts, or what a forge would act on.
"""

import re
from collections.abc import Iterator, Sequence

from neuro_decisions.model.text import printable
from neuro_decisions.trailers.vocabulary import KEYS, SCOPED, Trailer, known_key, plain_key

FENCE = "```"
OPENING = f"{FENCE}neuro-decisions"
TITLE, PROSE, REVERT = "*", ">", "This reverts"

_WIDTH = 72  # in bytes, which no way of counting columns exceeds
_INDENT = "  "
_ANY_KEY = "|".join(KEYS).replace("-", "[-_]")
_BEFORE_A_BACKSLASH = "|".join(
    (
        r"(?<!\S)(?=[*>](?!\S)|This reverts|/[\w-]+(?!\S))",  # the last is a quick action
        rf"(?:(?i:{_ANY_KEY}|-by)|{SCOPED})[ \xa0]{{0,3}}(?=[:：])",
        r"`(?=``)|~(?=~~)|<(?=!--)|--(?=!?>)",
        r"@(?=\w)",
        # An issue, which a word before it would close.
        r"[#!](?=\d)|/(?:issues|pulls?|merge_requests|work_items)/(?=\d)",
        r"\b(?!(?:ADR|CVE|ISO|RFC|SHA|UTF)-)(?:[A-Z][A-Z0-9_]{1,40}|(?i:gh))-(?=\d)",
        r"(?i:\[(?=skip[ -]|no ci|\w{1,9}[ -]skip))",
    )
)
_ESCAPE = r"\\(?:\{([0-9a-f]{1,5}|10[0-9a-f]{4})\}|\s+|(.))"

Entry = tuple[str, str]  # a key or one of the three starts, and its text


def _spelt(character: str) -> str:
    return f"\\{{{ord(character):x}}}"


def _escaped(text: str) -> str:
    text = printable(text.replace("\\", "\\\\"), spell=_spelt)
    return re.sub(_BEFORE_A_BACKSLASH, r"\g<0>\\", text)


def _unescaped(text: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        code = int(escape[1] or "0", 16)
        return chr(code) if code and not 0xD800 <= code <= 0xDFFF else escape[2] or ""

    return re.sub(_ESCAPE, meant, text)


def _pieces(word: str) -> Iterator[str]:
    """A word that is too long for a line is cut, and a backslash ends each piece but the last."""
    room = _WIDTH - len(_INDENT)
    if len(word.encode()) <= room:
        yield word
        return
    piece = ""
    for unit in re.findall(r"\\\{\w+\}|\\?.", re.sub(r"\s", lambda c: _spelt(c[0]), word)):
        if len(f"{piece}{unit}\\".encode()) > room:
            yield f"{piece}\\"
            piece = "\\" if unit in ("/", "#", TITLE, PROSE) else ""
        piece += unit
    yield piece


def _wrapped(start: str, text: str) -> list[str]:
    lines = [start if start in (TITLE, PROSE, REVERT) else f"{start}:"]
    for word in re.split(r"(?<=\S) (?=\S)", _escaped(text.strip())):
        for piece in _pieces(word):
            if len(longer := f"{lines[-1]} {piece}".encode()) <= _WIDTH:
                lines[-1] = longer.decode().rstrip()
            else:
                lines.append(_INDENT + piece)
    return lines


def write_fenced(messages: Sequence[Sequence[Entry]]) -> str:
    """Each message starts with its TITLE."""
    written = ("\n".join(line for e in entries for line in _wrapped(*e)) for entries in messages)
    return "\n".join((OPENING, "\n\n".join(written), FENCE))


def _start(line: str) -> tuple[str, str] | None:
    for start in (TITLE, PROSE, REVERT):
        if f"{line} ".startswith(f"{start} "):
            return start, line[len(start) :]
    return (key, re.split("[:：]", line, maxsplit=1)[1]) if (key := known_key(line)) else None


def read_fenced(lines: Sequence[str]) -> list[list[Entry]]:
    """The messages in the lines between the fences, each starting with its TITLE."""
    found: list[tuple[str, list[str]]] = []
    parts: list[str] = []
    for line in map(str.strip, lines):
        if started := _start(line):
            parts = [started[1].strip()]
            found.append((started[0], parts))
        elif line:
            parts.append(line)
        else:
            parts = []
    messages: list[list[Entry]] = []
    for start, parts in found:
        text = _unescaped(" ".join(parts).strip())
        if start == TITLE or not messages:
            messages.append([(TITLE, text if start == TITLE else "")])
        if start != TITLE and text:
            messages[-1].append((start, text))
    return messages


def trailers_among(entries: Sequence[Entry]) -> tuple[Trailer, ...]:
    keyed = (Trailer(*entry) for entry in entries if entry[0] not in (TITLE, PROSE, REVERT))
    return tuple(line for line in keyed if plain_key(line.key))
