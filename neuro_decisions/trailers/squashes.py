"""Splitting a commit message into the messages that were squashed into it."""

import re
from itertools import pairwise

from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.trailers import fenced, former_ids
from neuro_decisions.trailers.paragraphs import read_paragraph
from neuro_decisions.trailers.quoted_notes import without_quoted_notes
from neuro_decisions.trailers.subject_line import plain_title, reverted_title
from neuro_decisions.trailers.vocabulary import (
    DECIDED_IN,
    DECISION,
    FORMER_ID,
    KEYS,
    REASON_KEYS,
    SCOPED,
    Trailer,
    known_key,
    plain_key,
)

_ESCAPED_TRAILER = re.compile(
    rf"(?i)\\n(?:\\r)?(?:{'|'.join(KEYS)}|{SCOPED}|[a-z]{{1,20}}-(?:[a-z]{{1,20}}-)?by) ?:"
)
_ESCAPED_BREAK = re.compile(r"(?:\\{1,2}r)?\\{1,2}n")
_CODE_SPAN = re.compile(r"(`[^`]{1,200}`)")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_LOGGED_COMMIT = re.compile(r"commit [0-9a-f]{40,64}\b")
_TAGGED = r"(\[[\w ./-]+\]|:\w+:) \w"  # `[core] subject`, `:bug: subject`
_END_OF_COMMENT = "-->"
_DEEPEST_SQUASH = 8
_MOST_COMPARED = 1_000  # messages, with a block

Paragraph = list[str]


class MessageSection(NamedTuple):
    """One original message: a whole commit's, or a part of a squash."""

    title: str
    trailers: tuple[Trailer, ...]
    lines: tuple[str, ...]
    prose: str  # what is neither subject nor trailer, a paragraph to a line


def _unescaped(line: str) -> list[str]:
    """The lines of one whose breaks arrived as backslash-n, unless it only quotes such a text."""
    pieces = [line] if line.count("`") % 2 else _CODE_SPAN.split(line)
    prose = " ".join(pieces[::2])
    if not prose.count('"') % 2 and not prose.startswith('"'):
        prose = " ".join(prose.split('"')[::2])
    if not _ESCAPED_TRAILER.search(prose):
        return [line]
    pieces[::2] = [_ESCAPED_BREAK.sub("\n", piece) for piece in pieces[::2]]
    return "".join(pieces).split("\n")


def message_lines(message: str) -> list[str]:
    """The lines as their author meant them, whatever became of the line breaks on the way."""
    lines = []
    for line in message.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        lines += _unescaped(line) if "\\n" in line else [line]
    return [line.rstrip() for line in lines]


def _dedented(lines: list[str]) -> list[str]:
    """A script's here-document indents the whole body, which then quotes nothing."""
    body = [line for line in lines[1:] if line]
    if not body or not all(line[0] in " \t" for line in body):
        return lines
    depth = min(len(line) - len(line.lstrip()) for line in body)
    if not any(re.match(f"{DECISION}:|{SCOPED}:", line[depth:]) for line in body):
        return lines
    return [lines[0], *(line[depth:] for line in lines[1:])]


def _without_code_and_comments(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    """The lines that are left, and those of each block of our own.

    A fence that is never closed hides nothing: the trailers after it are real. A forge copies the
    HTML comments of a request's template, examples and all, into the squash.
    """
    kept = list(lines)
    blocks: list[range] = []
    opened_at, fence = 0, ""
    ours_at = 0
    for number, line in enumerate(lines):
        if line.strip() == fenced.OPENING:
            ours_at = number + 1
        elif ours_at and line.strip() == fenced.FENCE:
            blocks.append(range(ours_at, number))
            if fence == fenced.FENCE:  # left open before the block, or the block's own
                opened_at = ours_at - 1
            kept[ours_at - 1 : number + 1] = [""] * (number + 2 - ours_at)
            ours_at = 0
        if not fence:
            if match := _FENCE.match(line):
                opened_at, fence = number, match[1]
                continue
            if number and line.lstrip().startswith("<!--"):
                opened_at, fence = number, _END_OF_COMMENT
        if fence == _END_OF_COMMENT:
            closed = fence in line
        else:
            closed = bool(fence) and line.lstrip().startswith(fence)
            closed = closed and not line.strip().strip(fence[0])
        if closed:
            kept[opened_at : number + 1] = [""] * (number + 1 - opened_at)
            while fence != fenced.FENCE and blocks and blocks[-1].start > opened_at:
                blocks.pop()  # it was only quoted
            fence = ""
    return kept, [lines[block.start : block.stop] for block in blocks]


def _paragraphs(lines: list[str]) -> list[Paragraph]:
    """Some forges leave no blank line between one message's trailers and the next `* subject`."""
    paragraphs: list[Paragraph] = [[]]
    after_trailer = False
    for line in lines:
        if not line or (after_trailer and line.startswith("* ")):
            paragraphs.append([])
            after_trailer = False
        if line:
            paragraphs[-1].append(line)
            after_trailer = (after_trailer or bool(known_key(line))) and not line.endswith(":")
    return [paragraph for paragraph in paragraphs if paragraph]


def _split_logged(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    """The message proper, and the indented ones that `git merge --squash` listed, oldest first."""
    own: list[str] = []
    logged: list[list[str]] = []
    state = "own"
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if _LOGGED_COMMIT.match(line) and following.startswith(("Author:", "Merge:")):
            logged.append([])
            own.append("")
            state = "header"
        elif state == "header":
            state = "header" if line else "body"
        elif state == "body" and (not line or line.startswith(("    ", "\t"))):
            logged[-1].append(line[1:] if line.startswith("\t") else line[4:])
        else:
            own.append(line)
            state = "own"
    return own, logged[::-1]


def _is_bullet(paragraph: Paragraph) -> bool:
    """A lone `* subject`, as opposed to an item of a list."""
    return paragraph[0].startswith("* ") and not any(
        line.startswith("* ") for line in paragraph[1:]
    )


def _makes_a_record(paragraph: Paragraph) -> bool:
    return any(
        plain_key(known_key(line) or "") in (DECISION, *REASON_KEYS)
        or line.startswith("This reverts commit ")
        for line in paragraph
    )


def _could_be_title(paragraph: Paragraph) -> bool:
    line = paragraph[0]
    return (
        len(paragraph) == 1
        and len(line) <= 120
        and (line[0].isalnum() or not line[0].isascii() or bool(re.match(_TAGGED, line)))
        and not line.endswith((".", ":"))
        and not known_key(line)
        and not re.match(r"\S+-\S+: |\w+:? #\d", line)
    )


def _is_revert_title(paragraph: Paragraph) -> bool:
    return paragraph[0].startswith(('Revert "', 'Reapply "', "revert: ", "revert("))


def _split_concatenated(title: str, body: list[Paragraph]) -> list[tuple[str, list[Paragraph]]]:
    """An interactive squash leaves no mark but a subject line between two sets of trailers."""
    if not any(_could_be_title(paragraph) or _is_revert_title(paragraph) for paragraph in body):
        return [(title, body)]
    parts: list[tuple[str, list[Paragraph]]] = [(title, [])]
    undone = {reverted_title(paragraph[0]) for paragraph in body if _is_revert_title(paragraph)}
    recorded = False  # the part being read already has its record
    candidate: int | None = None  # where in that part the next one may have begun
    for paragraph in body:
        current = parts[-1][1]
        refers = candidate is not None and paragraph[0].startswith("Refs:")
        if _makes_a_record(paragraph) or (refers and _is_revert_title(current[candidate or 0])):
            if candidate is not None:
                parts.append((current[candidate][0], current[candidate + 1 :]))
                del current[candidate:]
            recorded, candidate = True, None
        elif (
            _is_revert_title(paragraph)
            or paragraph[0] in undone
            or (recorded and candidate is None and _could_be_title(paragraph))
        ):
            candidate = len(current)
        parts[-1][1].append(paragraph)
    return parts


def _split_bulleted(lines: list[str]) -> list[tuple[str, list[Paragraph]]]:
    first = next((number for number, line in enumerate(lines) if line), None)
    if first is None:
        return [("", [])]
    title = lines[first].strip()
    # A subject such as "decision: add a cache" names a component; only the exact key counts.
    body = _paragraphs(lines[first if title.startswith(f"{DECISION}:") else first + 1 :])
    bullets = sum(map(_is_bullet, body))
    if bullets < (2 if plain_title(title) == title else 1):
        return [(title, body)]
    parts: list[tuple[str, list[Paragraph]]] = [(title, [])]
    for paragraph in body:
        if _is_bullet(paragraph):
            unmarked = [paragraph[0][2:], *paragraph[1:]]
            if unmarked[0].startswith(f"{DECISION}:"):
                parts.append((unmarked[0], [unmarked]))
                continue
            keyed = (n for n, line in enumerate(unmarked) if n and known_key(line))
            end = next(keyed, len(unmarked))
            heading = " ".join(line.strip() for line in unmarked[:end])
            parts.append((heading, _paragraphs(unmarked[end:])))
        else:
            parts[-1][1].append(paragraph)
    return parts


def _section(title: str, body: list[Paragraph], as_at_first: bool) -> MessageSection:
    read = [
        read_paragraph(paragraph, above, as_at_first=as_at_first)
        for above, paragraph in pairwise([[], *body])
    ]
    return MessageSection(
        title,
        tuple(trailer for trailers, _ in read for trailer in trailers),
        tuple(line for paragraph in body for line in paragraph),
        "\n".join(prose for _, prose in read if prose),
    )


def _sections(lines: list[str], as_at_first: bool, depth: int = 0) -> list[MessageSection]:
    may_list = depth < _DEEPEST_SQUASH and any(map(_LOGGED_COMMIT.match, lines))
    own, logged = _split_logged(lines) if may_list else (lines, [])
    sections = [
        _section(*one, as_at_first)
        for part in _split_bulleted(own)
        for one in _split_concatenated(*part)
    ]
    for message in logged:
        sections += _sections(message, as_at_first, depth + 1)
    return sections


def _fenced_section(entries: list[fenced.Entry]) -> MessageSection:
    trailers = fenced.trailers_among(entries)
    reverts = (f"{start} {text}" for start, text in entries if start == fenced.REVERT)
    prose = "\n".join(text for start, text in entries if start == fenced.PROSE)
    return MessageSection(entries[0][1], trailers, tuple(reverts), prose)


def _gist(section: MessageSection, *, marks: bool = False) -> str:
    """What a message has in common with a block's copy, wherever either was wrapped or split.

    The copy may have gained a `[code: …]`, or lost a `Decided-in:`. Its ids are its own.
    """
    kept = (line for line in section.trailers if line.key not in (DECIDED_IN, FORMER_ID))
    said = "".join(f"{key}:{value}" for key, value in kept)
    said = "".join((said or f"\0{section.title}\0").split()).casefold()
    return said if marks else re.sub(r"\[code:[\w-]*\]", "", said)


def _with_blocks(sections: list[MessageSection], blocks: list[list[str]]) -> list[MessageSection]:
    """What a block says is said once, though the squash kept the commits' own messages too.

    Any message that it lacks was committed after it was written, and so comes after it.
    """
    own, *squashed = sections
    listed = [
        _fenced_section(entries)
        for block in dict.fromkeys(map(tuple, blocks))
        for entries in fenced.read_fenced(block)
    ]
    unmatched = "".join(map(_gist, listed))
    later, prose = [], {}
    for number, section in enumerate(squashed):
        if number < _MOST_COMPARED and (gist := _gist(section)) in unmatched:
            unmatched = unmatched.replace(gist, "\n", 1)
            prose[gist] = section.prose
        else:
            later.append(section)
    # A forge starts the description of a single commit from its message.
    if own.trailers and _gist(own, marks=True) in (_gist(s, marks=True) for s in listed):
        own = own._replace(trailers=())
    told = (s._replace(prose=s.prose or prose.get(_gist(s)) or own.prose) for s in listed)
    return [own, *told, *later]


def _split(message: str, author: str, *, as_at_first: bool) -> list[MessageSection]:
    lines = _dedented(message_lines(message))
    if not as_at_first:
        lines = without_quoted_notes(lines, author)
    if not ("```" in message or "~~~" in message or "<!--" in message):
        return _sections(lines, as_at_first)
    lines, blocks = _without_code_and_comments(lines)
    sections = _sections(lines, as_at_first)
    return _with_blocks(sections, blocks) if blocks else sections


def split_sections(message: str, author: str = "") -> list[MessageSection]:
    """The commit's own section first, then those squashed into it, oldest first."""
    sections = _split(message, author, as_at_first=False)
    said = [section.trailers for section in sections]
    if not former_ids.may_have_former_ids(message, said):
        return sections
    first = _split(former_ids.disguised(message), author, as_at_first=True)
    said = former_ids.with_former_ids(said, [section.trailers for section in first])
    return [one._replace(trailers=lines) for one, lines in zip(sections, said, strict=True)]
