"""Labels that have no colon after them: `**Status** Proposed`, and the terms of a list."""

import re
from collections.abc import Iterator

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import EDGES, GUARDS, Field, Span
from neuro_decisions.adr.read.references import opens_with_verb
from neuro_decisions.adr.read.statuses import WORD, is_placeholder, opens_with_status
from neuro_decisions.adr.read.translation import in_english

DEFINES = re.compile(r" {0,3}[:~][ \t]+(?=\S)")

# A sentence may well open with a bold "Why" or "Decision".
_KEYS = ("status", "date", "deciders", "authors", "approved_by", "areas", "subjects")
_GAP = r"(?:\s++|$)(?:[-–—=]\s+)?"
_MARKED = re.compile(
    rf"[^\w*<\[]{{0,4}}(?:[*_]{{1,3}}|<b>|<strong>)([^\W_][^*_<\n]{{0,40}})"
    rf"(?:[*_]{{1,3}}|</b>|</strong>){_GAP}"
)
_PLAIN = re.compile(rf"[^\w\[]{{0,4}}(status){_GAP}", re.IGNORECASE)
_HTML_PAIR = re.compile(
    r"<!--.*?-->|<dt\b[^<>]*>(.{1,80}?)</dt>\s*<dd\b[^<>]*>\s*+(.*?)\s*</dd>",
    re.DOTALL | re.IGNORECASE,
)


def bare_label(line: str) -> tuple[str, int] | None:
    """The field that a line opens with, and where its value starts."""
    label = _MARKED.match(line) or _PLAIN.match(line)
    key = key_of(label[1]) if label else None
    if not label or not key or key not in (*_KEYS, *EDGES, *GUARDS):
        return None
    value = line[label.end() :]
    if key == "status" and value and not _is_status(value):
        runs_on = value[0].islower() and len(value.split()) > 2
        return (key, label.end()) if label.re is _MARKED and not runs_on else None
    return key, label.end()


def _is_status(value: str) -> bool:
    """As opposed to the rest of a sentence: "Status codes are deprecated"."""
    leads = WORD.match(re.sub(r"^[\W_]*(?:(?:currently|still|now) )?", "", in_english(value)))
    return bool(leads or opens_with_status(value) or opens_with_verb(value)) or is_placeholder(
        value
    )


def definitions_in(text: str, lines: list[Span]) -> Iterator[tuple[Span, list[Field]]]:
    """Each known term of a definition list: all its lines, and a field for each `: value`."""
    entries: list[tuple[Span, list[Span]]] = []
    end = 0
    for line in lines:
        follows = bool(entries) and not text[end : line.start].strip()
        if follows and DEFINES.match(text, *line):
            entries[-1][1].append(line)
        elif follows and entries[-1][1] and text[line.start] in " \t":
            entries[-1][1][-1] = Span(entries[-1][1][-1].start, line.end)
        else:
            entries.append((line, []))
        end = line.end
    for term, values in entries:
        if values and (key := key_of(text[slice(*term)])):
            entry = Span(term.start, values[-1].end)
            # The term may go only with its last value, or the rest would join the term above.
            yield entry, [_defined(text, key, v, v if values[1:] else entry) for v in values]


def _defined(text: str, key: str, lines: Span, whole: Span) -> Field:
    written = text[slice(*lines)].rstrip()
    value = DEFINES.sub("", written, count=1)
    end = lines.start + len(written)
    return Field(key, "definition", value, Span(end - len(value), end), whole)


def html_definitions_in(text: str, span: Span) -> Iterator[Field]:
    for pair in _HTML_PAIR.finditer(text, *span):
        if pair[1] and (key := key_of(re.sub(r"<[^<>]*>", "", pair[1]))):
            inner = re.fullmatch(r"((?:<\w+>)*+)([^<>]*)(?:</\w+>)*", pair[2])
            start, end = (
                pair.start(2) + at for at in (inner.span(2) if inner else (0, len(pair[2])))
            )
            yield Field(key, "cell", text[start:end], Span(start, end), Span(start, end))
