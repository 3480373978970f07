"""Where a decision file keeps its title, its fields and its sections, in any style."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise, takewhile
from typing import NamedTuple

from markdown_it.token import Token

from neuro_decisions.adr import markdown
from neuro_decisions.adr.field_names import is_surely_decision, key_of
from neuro_decisions.adr.fields import Field, Span
from neuro_decisions.adr.limits import check_length
from neuro_decisions.adr.read.badges import badges_in
from neuro_decisions.adr.read.front_matter import FrontMatter, read_front_matter
from neuro_decisions.adr.read.header import MOST_FIELDS, Stretch, fields_in
from neuro_decisions.adr.read.labels import DEFINES, bare_label
from neuro_decisions.adr.read.statuses import opens_with_status

PROSE = ("context", "decision", "alternatives", "options", "consequences")
NOTES = (None, "comparison")

_BOLD_LEVEL = 6
_BOLD = re.compile(r"\*\*([^*\n]+)\*\*:?")
_NUMBERING = re.compile(
    r"\[?(?:(?:[A-Z]+-)?ADR[-_ #]{0,2}(?:[A-Z]+-)?|Nr\. ?)"
    r"(\d{1,6})(?![0-9a-z_])\]?[\s:：.·—–-]*(?=\S)"
    r"|(?!(?:19|20)\d\d\b)(\d{1,6})(?:[.:)]|\s+[—–-]|(?<=0\d\d)|(?<=0\d\d\d))\s+(?=\S)"
    r"|(?:ADR|Architectur(?:e|al) Decision Record|Title)\s*:\s*(?=\S)",
    re.IGNORECASE,
)
# After the body has begun, these are about what was decided, and not about the record.
_ONLY_IN_THE_HEADER = ("state", "details", "data")
# A heading of another known kind ends a section even from beneath it: MADR nests consequences.
_NESTED = {"decision": ("consequences", "confirmation", "alternatives", "options")} | {
    "context": ("alternatives", "options", "decision")
}


class Section(NamedTuple):
    key: str | None
    level: int
    heading: Span  # its whole lines
    title: Span
    body: Span
    tokens: list[Token]
    stands_alone: bool = False  # whatever heading it is beneath


class Outline(NamedTuple):
    front_matter: FrontMatter
    title: Field | None  # the heading, less its number
    number: int | None
    header_end: int  # after the title's line
    fields: tuple[Field, ...]
    sections: tuple[Section, ...]

    def named(self, *keys: str) -> list[Section]:
        """The outermost sections of these kinds."""
        found = [section for section in self.sections if section.key in keys]
        top = min((section.level for section in found), default=0)
        return [section for section in found if section.level == top]

    def all(self, key: str) -> list[Field]:
        return [field for field in self.fields if field.key == key]


def foremost(text: str, sections: list[Section]) -> Section:
    """Of sections of one kind, the one that bears its name: Decision, rather than Proposal."""
    titles = ((section, text[slice(*section.title)]) for section in sections)
    named = (s for s, name in titles if is_surely_decision(name) or str(s.key) in name.lower())
    return next(named, sections[0])


def without_number(title: str) -> tuple[int | None, str]:
    found = _NUMBERING.match(title)
    if not found:
        return None, title
    digits = found[1] or found[2]
    return int(digits) if digits else None, title[found.end() :]


def outline(text: str) -> Outline:
    """The outline of `text`, whose lines end in a bare line feed."""
    check_length(text)
    front = read_front_matter(text)
    lines = text[front.end :].split("\n")
    starts = [
        min(at, len(text)) for at in accumulate((len(x) + 1 for x in lines), initial=front.end)
    ]
    tokens = markdown.blocks(text[front.end :])
    parts = list(_parts(text, starts, tokens))

    definitions = markdown.link_definitions(text) if "![" in text else {}

    title, number, header_end = None, None, front.end
    if len(parts) > 1 and _may_be_title(text, parts[1], parts[2:], front):
        first = parts[1]
        if first.level == 1 or not any(field.key == "title" for field in front.fields):
            badge = next(badges_in(text, first.title, definitions), None)
            end = badge.value.start if badge else first.title.end
            words = text[first.title.start : end].rstrip() or text[slice(*first.title)]
            number, name = without_number(words)
            end = first.title.start + len(words)
            value = Span(end - len(name), end)
            title, header_end = Field("title", "line", name, value, first.heading), first.body.start
            parts[1] = first._replace(key="metadata", level=0)

    sections = list(_nested(parts))
    if not any(section.key == "decision" for section in sections):
        sections = list(_nested(_with_its_decision(text, parts)))
    fields = list(front.fields)
    for section in sections:
        if _is_status_heading(text, section):
            fields += fields_in(text, starts, Stretch("heading", section.title, []))
        elif section.key and section.key not in (*PROSE, "confirmation", "comparison"):
            fields += fields_in(text, starts, Stretch(section.key, section.body, section.tokens))
    fields = [field for field in fields if not _is_mere_data(text, field)]
    for span in islice(_where_badges_count(starts, sections), MOST_FIELDS):
        fields += badges_in(text, span, definitions)
    return Outline(front, title, number, header_end, tuple(fields), tuple(sections))


def _with_its_decision(text: str, parts: list[Section]) -> list[Section]:
    """Where it is beneath another heading, or on its own heading's line: "Decision: use X".

    Several beneath other headings are the verdicts on several options.
    """
    top = min((part.level for part in parts if part.level), default=0)
    labels = (re.split("[:：]| [—–-] ", text[slice(*part.title)])[0] for part in parts)
    found = [p for p, label in zip(parts, labels, strict=True) if is_surely_decision(label)]
    found = [part for part in found if part.level and (part.level == top or len(found) == 1)]
    lifted = {part.heading: part._replace(key="decision", stands_alone=True) for part in found}
    return [lifted.get(part.heading, part) for part in parts]


def _is_mere_data(text: str, field: Field) -> bool:
    """`Data:` is a date only in Portuguese."""
    if field.key != "date" or re.search(r"\d{4}", field.text):
        return False
    label = text[text.rfind("\n", 0, field.value.start) + 1 : field.value.start]
    return re.findall(r"\w+", label.lower()) == ["data"]


def _where_badges_count(starts: list[int], sections: list[Section]) -> Iterator[Span]:
    yield from (s.title for s in takewhile(lambda s: s.key not in PROSE, sections))
    for section in sections:
        for token in section.tokens if section.key in ("metadata", "status") else ():
            if token.map and token.type in ("paragraph_open", "tr_open", "html_block"):
                yield Span(starts[token.map[0]], starts[token.map[1]])


def _may_be_title(text: str, first: Section, rest: list[Section], front: FrontMatter) -> bool:
    """A record may well be called "Validation" or "Metadata", as a section is."""
    declared = (field.text for field in front.fields if field.key == "title")
    if text[slice(*first.title)] in declared:
        return True
    above_all = first.level == 1 and min((part.level for part in rest), default=1) > 1
    named = first.key and (first.key == "status" or not above_all)
    return not named and not _is_status_heading(text, first)


def _is_status_heading(text: str, section: Section) -> bool:
    heading = text[slice(*section.title)]
    if section.level > 1 and (bare := bare_label(heading)) and bare[0] == "status":
        return opens_with_status(heading[bare[1] :])
    label, colon, value = heading.partition(":")
    return bool(colon and value.strip("* ")) and key_of(label) in ("status", "date")


def _empty(key: str | None, at: int) -> Section:
    return Section(key, 0, Span(at, at), Span(at, at), Span(at, at), [])


def _parts(text: str, starts: list[int], tokens: list[Token]) -> Iterator[Section]:
    """The text before any heading, then each heading with what lies before the next."""
    found = [(-3, _empty("metadata", starts[0]))]
    only_bold = sum(token.type == "heading_open" for token in tokens) < 2
    in_body = False
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type not in ("heading_open", "paragraph_open"):
            continue
        name = tokens[at + 1].content
        key = key_of(name)
        if token.type == "heading_open":
            level = int(token.tag[1])
        elif any(DEFINES.match(after.content) for after in tokens[at + 4 : at + 5]):
            continue  # a term of a definition list
        elif _BOLD.fullmatch(name) and key and (only_bold or (key == "status" and not in_body)):
            level = _BOLD_LEVEL
        else:
            continue
        if key == "files" or (in_body and name.strip("*: ").lower() in _ONLY_IN_THE_HEADER):
            key = None
        in_body |= key in PROSE
        heading = Span(starts[token.map[0]], starts[token.map[1]])
        start = max(text.find(name.partition("\n")[0], *heading), heading.start)
        title = Span(start, min(start + len(name), heading.end))
        found.append((at, Section(key, level, heading, title, heading, [])))
    last = (len(tokens), _empty(None, len(text)))
    for (at, part), (until, following) in pairwise([*found, last]):
        body = Span(part.heading.end, following.heading.start)
        yield part._replace(body=body, tokens=tokens[at + 3 : until])


def _nested(parts: list[Section]) -> Iterator[Section]:
    """Each section with its subsections folded in, so that an example's headings are only text."""
    current = parts[0]._replace(tokens=[*parts[0].tokens])
    for part in parts[1:]:
        inside = current.key in (*PROSE, *NOTES) and 0 < current.level < part.level
        apart = PROSE if current.key in NOTES else _NESTED.get(current.key or "", ())
        if inside and part.key not in apart and not part.stands_alone:
            name = Token("subheading", f"h{part.level}", 0, meta={"title": part.title})
            current.tokens.extend([name, *part.tokens])
            current = current._replace(body=Span(current.body.start, part.body.end))
        else:
            yield current
            current = part._replace(tokens=[*part.tokens])
    yield current
