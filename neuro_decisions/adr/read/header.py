"""Fields written in Markdown: `Status:` lines, bullets, tables, and the lines of a section."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from markdown_it.token import Token

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import EDGES, GUARDS, Field, Span
from neuro_decisions.adr.markdown import LONGEST_PASSAGE, is_definition
from neuro_decisions.adr.read.guards import is_unfinished
from neuro_decisions.adr.read.labels import bare_label, definitions_in, html_definitions_in
from neuro_decisions.adr.read.references import opens_with_verb
from neuro_decisions.adr.read.statuses import WORD, opens_with_status
from neuro_decisions.adr.read.translation import in_english

MOST_FIELDS = 500

_MARKER = re.compile(r"(?:[ \t>]|[-*+](?=\s)|\d+[.)](?=\s))*")
_LABEL = re.compile(r":?([^:：\[|\n]{1,40})[:：](?!//)(?:[*_]{1,2}(?=\s|$)|(?<=：)\*\*)?[^\S\n]*")
_NEXT_ON_LINE = re.compile(
    r"(?: [|·•] |<br ?/?> ?| (?=\*\*))(?=[*_]{0,2}[\w ]{1,20}[*_]{0,2}[:：])"
)
_NEXT_IN_BOLD = re.compile(r"(?: [|·•] |<br ?/?> ?| )(?=\*\*[\w ]{1,20}\*\* )")
_TRAILING = re.compile(r"<!--[^<>]*-->$|<br ?/?>$|\\$")
_UNFINISHED = re.compile(r"(?:\bby|\band|,|\[[^\[\]]*)$")
_SENTENCE_END = re.compile(r"[.!?。！？][*_)\"”]*$")
_MID_SENTENCE = re.compile(
    r"\b(?:the|an?|is|are|was|were|be|been|now|not|as|of|to|for|in|it|that|which)$"
)
_CELL = re.compile(r"(?:\\\||[^|])+|(?<=\|)(?=\|)")


class Stretch(NamedTuple):
    """A stretch of text that may hold fields, and the kind of section that it is."""

    key: str
    span: Span
    tokens: list[Token]


def fields_in(text: str, starts: list[int], block: Stretch) -> list[Field]:
    """`starts` holds the offset of each line that the tokens count."""
    if block.key == "heading":
        return list(_labelled(text, block.span, block.span)) or _bare(text, block.span, block.span)
    fields: list[Field] = []
    rows: list[Span] = []
    item_end = 0
    paragraphs = (t.map for t in block.tokens if t.map and t.type == "paragraph_open")
    every_line = (Span(*starts[n : n + 2]) for lines in paragraphs for n in range(*lines))
    terms = list(definitions_in(text, list(islice(every_line, MOST_FIELDS))))
    defined = {entry.start: found for entry, found in terms}
    for token in block.tokens:
        if len(fields) + len(rows) > MOST_FIELDS:
            break
        if token.type == "table_close":
            fields += _table(text, rows)
            rows = []
        elif token.map and token.type == "tr_open":
            rows.append(Span(starts[token.map[0]], starts[token.map[1]]))
        elif token.map and token.type == "list_item_open":
            item_end = starts[token.map[1]]
        elif token.map and token.type == "paragraph_open":
            lines = range(token.map[0], min(token.map[1], token.map[0] + MOST_FIELDS))
            spans = [Span(starts[line], starts[line + 1]) for line in lines]
            fields += (field for span in spans for field in defined.get(span.start, ()))
            spans = [s for s in spans if not any(e.start <= s.start < e.end for e, _ in terms)]
            for whole in _unwrapped(text, spans, block.key, item_end) if spans else ():
                fields += _line(text, whole, block.key)
        elif token.map and token.type == "html_block":
            start, end = (starts[line] for line in token.map)
            fields += html_definitions_in(text, Span(start, min(end, start + LONGEST_PASSAGE)))
    return fields


def _trimmed(text: str, start: int, end: int) -> Span:
    value = text[start : min(end, start + LONGEST_PASSAGE)]
    kept = _TRAILING.sub("", value.rstrip()).rstrip()
    return Span(start + len(kept) - len(kept.lstrip()), start + len(kept))


def _content(text: str, whole: Span) -> Span:
    marker = _MARKER.match(text, *whole)
    return _trimmed(text, marker.end() if marker else whole.start, whole.end)


def _is_one_sentence(before: str, line: str) -> bool:
    """Whether a line opens with "superseded", or the like, only because it wrapped there."""
    if _SENTENCE_END.search(before[-10:]):
        return False
    if _MID_SENTENCE.search(before[-10:]):
        return True
    first, label = line.lstrip("*_")[:1], _LABEL.match(line)
    if not first.isalpha() or first.isupper() or (label and key_of(label[1])):
        return False
    is_step = opens_with_status(before) or opens_with_verb(before) or _LABEL.match(before)
    trailing_words = re.findall(r"[^\W\d]+", re.split(r"[\d)\]:]", before[-200:])[-1])
    return not is_step or len(trailing_words) > 2


def _unwrapped(text: str, lines: list[Span], key: str, item_end: int) -> list[Span]:
    """The lines of a paragraph, each joined with those that only continue it."""
    joined: list[Span] = []
    for line in lines:
        content = text[slice(*_content(text, line))]
        before = text[slice(*_content(text, joined[-1]))] if joined else ""
        fresh = _LABEL.match(content) or opens_with_verb(content) or opens_with_status(content)
        hanging = text[line.start] in " \t" and before.count("(") > before.count(")")
        beneath = _LABEL.fullmatch(before) and key_of(before) and not _LABEL.match(content)
        alone = bare_label(before) == ("status", len(before)) and not _LABEL.match(content)
        runs_on = bool(
            hanging or beneath or (alone and not bare_label(content)) or _UNFINISHED.search(before)
        )
        label = _LABEL.match(before)
        if key in GUARDS or (label and key_of(label[1]) in GUARDS):
            runs_on = runs_on or is_unfinished(before) or content.startswith("in ")
        if joined and fresh and not (_LABEL.match(content) and key != "status"):
            runs_on = runs_on or _is_one_sentence(before, content)
        if joined and (runs_on or (key == "status" and not fresh)):
            joined[-1] = Span(joined[-1].start, line.end)
        else:
            joined.append(line)
    last = joined[-1]
    if last.end < item_end and text[slice(*last)].rstrip().rstrip("*_").endswith(":"):
        joined[-1] = Span(last.start, item_end)  # the values are a list beneath the label
    return joined


def _line(text: str, whole: Span, key: str) -> list[Field]:
    value = _content(text, whole)
    content = text[slice(*value)]
    if not content or content.startswith("[ ]") or is_definition(content):
        return []
    labelled = list(_labelled(text, value, whole))
    if labelled and (key in ("metadata", "status") or labelled[0].key in EDGES):
        return labelled
    bare = _bare(text, value, whole)
    if bare and (key == "metadata" or key == bare[0].key):
        return bare
    if key in ("metadata", "links"):
        return (
            [Field("links", "statement", content, value, whole)] if opens_with_verb(content) else []
        )
    if key == "status" and text[whole.start : value.start].strip() == ">":
        return (
            [Field(key, "statement", content, value, whole)] if opens_with_status(content) else []
        )
    return [Field(key, "statement", content, value, whole)]


def _pieces(text: str, line: Span, joint: re.Pattern[str]) -> list[Span]:
    breaks = joint.finditer(text, *line)
    edges = [line.start, *(at for found in breaks for at in found.span()), line.end]
    return list(map(Span, edges[::2], edges[1::2]))


def _bare(text: str, line: Span, whole: Span) -> list[Field]:
    """A line's fields, where no colon follows their labels."""
    labels = [
        (piece, label)
        for piece in _pieces(text, line, _NEXT_IN_BOLD)
        if (label := bare_label(text[slice(*piece)])) and piece.start + label[1] < piece.end
    ]
    if len(labels) < 2 and (label := bare_label(text[slice(*line)])):
        labels = [(line, label)] if line.start + label[1] < line.end else []
    values = ((key, Span(piece.start + at, piece.end), piece) for piece, (key, at) in labels)
    return [
        Field(key, "line", text[slice(*value)], value, whole if piece == line else value)
        for key, value, piece in values
    ]


def _labelled(text: str, line: Span, whole: Span) -> Iterator[Field]:
    opening = _LABEL.match(text, *line)
    is_guard = opening and key_of(opening[1]) in GUARDS  # its pattern may hold anything
    pieces = [line] if is_guard else _pieces(text, line, _NEXT_ON_LINE)
    for start, end in pieces:
        label = _LABEL.match(text, start, end)
        if label and (key := key_of(label[1])):
            value = _trimmed(text, label.end(), end)
            if label[0].count("**") == 1 and text.endswith("**", *value):  # **Status: Accepted**
                value = Span(value.start, value.end - 2)
            yield Field(key, "line", text[slice(*value)], value, value if pieces[1:] else whole)


def _table(text: str, rows: list[Span]) -> Iterator[Field]:
    cells = [
        [_trimmed(text, *cell.span()) for cell in _CELL.finditer(text, *_content(text, row))]
        for row in rows
    ]
    keys = [key_of(text[slice(*cell)]) for cell in cells[0]]
    across = sum(map(bool, keys)) > 1 or (len(keys) != 2 and "status" in keys)
    # In `| Status | Rejected |` the second word is a value, though it could name a section.
    is_pair = keys[:1] == ["status"] and len(keys) == 2
    is_pair = is_pair and bool(WORD.match(in_english(text[slice(*cells[0][1])])))
    if len(rows) > 1 and across and not is_pair:
        # Labels run across the top, and each row is a step in the record's history.
        dates = [
            text[slice(*row[keys.index("date")])] if _dated(row, keys) else "" for row in cells
        ]
        iso = all(re.match(r"\d{4}-\d\d-\d\d", date) for date in dates[1:])
        latest = max(range(1, len(rows)), key=lambda row: (dates[row] if iso else "", row))
        for key, cell in zip(keys, cells[latest], strict=False):
            if key:
                yield Field(key, "cell", text[slice(*cell)], cell, cell)
        return
    for whole, row in zip(rows, cells, strict=True):
        if len(row) > 1 and (key := key_of(text[slice(*row[0])])):
            yield Field(key, "row", text[slice(*row[1])], row[1], whole)


def _dated(row: list[Span], keys: list[str | None]) -> bool:
    return "date" in keys[: len(row)]
