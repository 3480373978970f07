"""Reading a decision file."""

import re
from typing import NamedTuple

from neuro_decisions.adr import locations
from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import EDGES, GUARDS, Field
from neuro_decisions.adr.file_kinds import RESTRUCTURED, other_format
from neuro_decisions.adr.formats import asciidoc
from neuro_decisions.adr.limits import LARGEST, TOO_LARGE, Unreadable, check_length
from neuro_decisions.adr.markdown import link_definitions, plain
from neuro_decisions.adr.read import statuses
from neuro_decisions.adr.read.alternatives import not_chosen, options_in
from neuro_decisions.adr.read.cited import cited_in
from neuro_decisions.adr.read.dates import date_in
from neuro_decisions.adr.read.front_matter import read_front_matter
from neuro_decisions.adr.read.guards import guards_in
from neuro_decisions.adr.read.outline import NOTES, Outline, foremost, outline, without_number
from neuro_decisions.adr.read.references import mentions, opens_with_verb, values_of
from neuro_decisions.model.decision import ACTIVE, SUPERSEDED, Guard, Link
from neuro_decisions.model.links import SUPERSEDED_BY
from neuro_decisions.model.text import decoded, shorten, storable

LONGEST_TITLE = 300
LONGEST_SUMMARY = 600
LONGEST_SECTION = 20_000
MOST_VALUES = 500

_ENOUGH_SAID = 80


class Adr(NamedTuple):
    """What one file says. A link's target is a path, `ADR-7`, or as it was written."""

    path: str
    number: int | None
    declared_id: str | None
    title: str
    summary: str
    status: str
    date: str | None
    deciders: tuple[str, ...]
    areas: tuple[str, ...]
    subjects: tuple[str, ...]
    rejected: tuple[str, ...]
    links: tuple[Link, ...]
    details: tuple[tuple[str, str], ...]
    guards: tuple[Guard, ...]
    applies_to: tuple[str, ...]
    cited: tuple[str, ...]
    made_from: str | None
    warnings: tuple[str, ...] = ()

    @property
    def rationale(self) -> str:
        return rationale_of(self.title, self.summary)


def rationale_of(title: str, summary: str) -> str:
    if summary.casefold().rstrip(".") in ("", title.casefold().rstrip(".")):
        return title
    return f"{title} — {summary}"


def decode(raw: bytes) -> str:
    if len(raw) > LARGEST:
        raise Unreadable(TOO_LARGE)
    try:
        text = decoded(raw)
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    if "\0" in text:
        raise Unreadable("it is not text; save it as UTF-8 text")
    return text


def normalised(text: str) -> str:
    """A no-break space slips in easily after a `#` or a colon, and would hide a heading."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _as_markdown(path: str, text: str) -> str:
    if not other_format(path):
        return text
    check_length(text)
    end = read_front_matter(text).end
    if path.lower().endswith(RESTRUCTURED):
        from neuro_decisions.adr.formats import restructured

        return text[:end] + restructured.as_markdown(text[end:])
    return text[:end] + asciidoc.as_markdown(text[end:])


def _is_record(path: str, found: Outline) -> bool:
    stated = found.all("status")
    if any(statuses.is_placeholder(field.text) for field in stated[:1]):
        return False
    decides = found.named("decision") or found.all("decision")
    if locations.is_front_page(path) and not locations.is_numbered(path):
        return bool(decides and (stated or found.named("context", "consequences")))
    return bool(locations.is_numbered(path) or found.number is not None or stated or decides)


def parse(path: str, raw: bytes) -> Adr | None:
    """The decision in a file, or None for a template or a note. Raises Unreadable."""
    text = _as_markdown(path, normalised(decode(raw)))
    found = outline(text)
    if not text.strip() or not _is_record(path, found):
        return None

    number = locations.number_of(path)
    title, summary = _title(path, found), _summary(text, found)
    links = _links(path, text, found)
    deciding = deciding_field(found)
    status = (deciding and statuses.status_of(deciding.text)) or ACTIVE
    if any(link.type == SUPERSEDED_BY for link in links):
        status = SUPERSEDED
    rejected = [plain(value) for value in _values(found, "alternatives")]
    for section in found.named("alternatives")[:5] + found.named("options")[:5]:
        options = list(options_in(text, section))
        rejected += not_chosen(options, title, summary, has_winner=section.key == "options")
    guards, warnings = guards_in(found.fields)
    if status == ACTIVE and deciding and not _is_understood(deciding):
        warnings.append(
            f"its status '{shorten(plain(deciding.text), 60)}' is not known, and counts as "
            "accepted; open it with accepted, proposed, rejected, deprecated or superseded"
        )
    adr = Adr(
        path=path,
        number=found.number if number is None else number,
        declared_id=next(iter(_values(found, "id")), None),
        title=title,
        summary=summary,
        status=status,
        date=_date(found) or locations.date_of(path),
        deciders=tuple(map(plain, _values(found, "deciders") or _values(found, "authors"))),
        areas=_values(found, "areas"),
        subjects=_values(found, "subjects"),
        rejected=tuple(dict.fromkeys(rejected)),
        links=links,
        details=_details(text, found, deciding),
        guards=guards,
        applies_to=_applies_to(path, found),
        cited=cited_in(path, text, found),
        made_from=_made_from(found),
        warnings=tuple(warnings),
    )
    return _within_limits(adr)


def _within_limits(adr: Adr) -> Adr:
    lists = {name: getattr(adr, name) for name in ("deciders", "areas", "subjects", "links")}
    crowded = [name for name, values in lists.items() if len(values) > MOST_VALUES]
    warnings = list(adr.warnings)
    warnings += [f"only its first {MOST_VALUES} {name} are read" for name in crowded]
    if len(adr.title) > LONGEST_TITLE:
        warnings.append(f"its title is cut to {LONGEST_TITLE} characters")
    # Notes hold snapshots, which are expected to be long.
    long = [key for key, text in adr.details if len(text) > LONGEST_SECTION and key != "Notes"]
    warnings += [f"its {key} is cut to {LONGEST_SECTION:,} characters" for key in long]
    return adr._replace(
        title=shorten(adr.title, LONGEST_TITLE),
        details=tuple((key, shorten(text, LONGEST_SECTION)) for key, text in adr.details),
        warnings=tuple(warnings),
        **{name: values[:MOST_VALUES] for name, values in lists.items()},
    )


def deciding_field(found: Outline) -> Field | None:
    """The line that gives the status: front matter first, and in a history the latest step."""
    stated = [field for field in found.all("status") if field.text]
    if not stated:
        return None
    first = stated[0]
    if first.style not in ("statement", "definition") and statuses.status_of(first.text):
        return first
    steps = [first, *(field for field in stated[1:] if statuses.opens_with_status(field.text))]
    days = [day[0] for step in steps if (day := re.search(r"\d{4}-\d\d-\d\d", step.text))]
    if len(days) == len(steps) and statuses.status_of(first.text):
        steps = [step for step, day in zip(steps, days, strict=True) if day == max(days)]
    rank = [*statuses.LATEST_FIRST, None]
    return min(steps, key=lambda field: rank.index(statuses.status_of(field.text)))


def _is_understood(status: Field) -> bool:
    """A link in place of a status leaves it unstated, and so does a dash."""
    is_blank = not re.search(r"[^\W_]", plain(status.text)) and status.text.isascii()
    return statuses.is_known(status.text) or opens_with_verb(status.text) or is_blank


def _values(found: Outline, key: str) -> tuple[str, ...]:
    values = (value for field in found.all(key) for value in values_of(field))
    return tuple(dict.fromkeys(values))[: MOST_VALUES + 1]


def _applies_to(path: str, found: Outline) -> tuple[str, ...]:
    """Archgate's globs start at the folder that holds `.archgate`."""
    project, archgate, _ = f"/{path}".rpartition("/.archgate/")
    globs = (g for field in found.all("files") if field.in_front_matter for g in values_of(field))
    above = f"{project[1:]}/" if project and archgate else ""
    kept = (above + glob.removeprefix("./") for glob in globs if not glob.startswith("!"))
    return tuple(dict.fromkeys(kept))[:MOST_VALUES]


def _made_from(found: Outline) -> str | None:
    """`backfill` abbreviates the commit in `inferred`, and gives it whole in `derives_from`."""
    said = re.search(r"\bfrom commit ([0-9a-f]{7,64})\b", " ".join(_values(found, "inferred")))
    if not said:
        return None
    whole = re.compile(f"{said[1]}[0-9a-f]*")
    return next(filter(whole.fullmatch, _values(found, "derives_from")), said[1])


def _title(path: str, found: Outline) -> str:
    for field in filter(None, (*found.all("title"), found.title)):
        name = " ".join(field.text.split()) if field.in_front_matter else plain(field.text)
        number, rest = without_number(name)
        if field is not found.title and number == locations.number_of(path):
            name = rest
        if name:
            return name
    stem = locations.name_of(path)
    words = re.sub(r"^(?:adr)?[\d_-]+(?=\D)", "", stem, flags=re.IGNORECASE)
    return storable(re.sub("[-_]+", " ", words)).capitalize()


def _summary(text: str, found: Outline) -> str:
    """The opening of its decision, through any list or code that the opening leads into."""
    said = ""
    if sections := found.named("decision"):
        section = foremost(text, sections)
        if not key_of(heading := text[slice(*section.title)]):  # "Decision: use X"
            said = plain(re.split("[:：]| [—–-] ", heading, maxsplit=1)[-1]).rstrip(".") + "."
        for token in section.tokens:
            enough = len(said) >= _ENOUGH_SAID and not said.endswith((":", "because"))
            if len(said) > LONGEST_SUMMARY or (token.level == 0 and token.nesting >= 0 and enough):
                break
            if token.type in ("fence", "code_block") and said.endswith(":"):
                said = f"{said} {shorten(' '.join(token.content.split()), _ENOUGH_SAID * 2)}"
            elif token.type == "inline" and (passage := plain(token.content)):
                joint = "; " if token.level > 1 and said[-1:].isalnum() else " "
                said = f"{said}{' ' if said.endswith('because') else joint}{passage}".lstrip()
    return shorten(said or " ".join(plain(f.text) for f in found.all("decision")), LONGEST_SUMMARY)


def _links(path: str, text: str, found: Outline) -> tuple[Link, ...]:
    folder, definitions = path.rpartition("/")[0], link_definitions(text)
    links = (m.link for field in found.fields for m in mentions(field, folder, definitions))
    return tuple(dict.fromkeys(links))


def _date(found: Outline) -> str | None:
    fields = (*found.all("date"), *found.all("status")[:1])  # "Accepted (2026-03-01)"
    return next(filter(None, (date_in(field.text) for field in fields)), None)


def _details(text: str, found: Outline, status: Field | None) -> tuple[tuple[str, str], ...]:
    details = {"Status": plain(status.text) if status else ""}
    for keys in (["context"], ["decision"], ["alternatives", "options"], ["consequences"]):
        sections = found.named(*keys)
        bodies = [
            text[section.heading.start if sections[1:] else section.body.start : section.body.end]
            for section in sections
        ]
        bodies = bodies or [field.text for field in found.all(keys[0])]
        details[keys[0].capitalize()] = "\n\n".join(body.strip() for body in bodies)
    details["Approved by"] = ", ".join(map(plain, _values(found, "approved_by")))
    details["Inferred"] = ", ".join(_values(found, "inferred"))
    others = (s for s in found.sections if s.key in (*NOTES, *GUARDS, "confirmation"))
    details["Notes"] = "".join(text[s.heading.start : s.body.end] for s in others).strip()
    further = [s for s in found.sections if s.key in ("links", *EDGES)]
    details["More information"] = "".join(
        text[s.heading.start if further[1:] or s.key in EDGES else s.body.start : s.body.end]
        for s in further
    ).strip()
    return tuple((key, value) for key, value in details.items() if value)
