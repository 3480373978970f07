"""Changing some fields of a decision file, in its own style, and no other byte."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from neuro_decisions.rules.adr import statuses
from neuro_decisions.rules.adr.fields import EDGES, Field, Span
from neuro_decisions.rules.adr.front_matter import yaml_value
from neuro_decisions.rules.adr.markdown import heading_text, is_definition
from neuro_decisions.rules.adr.options import options_in
from neuro_decisions.rules.adr.outline import Section, foremost, without_number
from neuro_decisions.rules.adr.record import deciding_field, parse
from neuro_decisions.rules.adr.revision import Revision
from neuro_decisions.rules.adr.unlinking import mentions_in, remove_links
from neuro_decisions.rules.adr.writing import SECTIONS, Snapshot, section_body, snapshot_section
from neuro_decisions.rules.edges import SUPERSEDED_BY
from neuro_decisions.rules.model import SUPERSEDED

Value = str | Sequence[str]

_LABEL_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")


def edit(
    path: str, raw: bytes, changes: Mapping[str, Value], snapshots: Sequence[Snapshot] = ()
) -> bytes:
    """`changes` is keyed by front matter name or section. An empty value clears a field."""
    revision = Revision(raw)
    for key, value in changes.items():
        if key == "title":
            _set_title(revision, str(value))
        elif key == "status":
            _set_status(revision, path, str(value))
        elif key in SECTIONS:
            _set_section(revision, path, key, value)
        else:
            _set_field(revision, path, key, value)
    for snapshot in snapshots:
        section = snapshot_section(snapshot, _section_level(revision))
        revision.insert_block(len(revision.text), section)
    return revision.encoded()


def _inline(key: str, value: Value) -> str:
    if isinstance(value, str):
        return value
    is_code = key in ("areas", "subjects")
    return ", ".join(f"`{item}`" if is_code or "," in item else item for item in value)


def _rewritten(revision: Revision, field: Field, value: Value) -> tuple[Span, str]:
    old = revision.text[slice(*field.value)]
    if field.style != "yaml":
        new = _inline(field.key, value)
        if field.style in ("row", "cell"):
            new = new.replace("|", "\\|")
        if field.style != "line":
            return field.value, new
        start = field.value.start
        if re.match(r"[-*+] ", old):  # a list beneath the label moves up beside it
            start = len(revision.text[:start].rstrip())
        return Span(start, field.value.end), new if revision.text[
            start - 1
        ].isspace() else f" {new}"
    block = re.match(r"[^\n]*\n(?:[ \t]*(?:#.*)?\n)*([ \t]*- )", old)
    if block and value and not isinstance(value, str):
        items = f"\n{block[1]}".join(map(yaml_value, value))
        return Span(field.value.start + block.end(), field.value.end), items
    gap = old[: len(old) - len(old.lstrip(" \t"))] or " "
    quote = old.lstrip()[:1]
    if isinstance(value, str) and quote in ("'", '"') and not set(value) & {quote, "\\"}:
        return field.value, f"{gap}{quote}{value}{quote}"
    is_date = field.key == "date" and re.fullmatch(r"[\d-]+", str(value))
    return field.value, f"{gap}{value if is_date else yaml_value(value)}"


def _set_field(revision: Revision, path: str, key: str, value: Value) -> None:
    if key in EDGES:
        remove_links(revision, path, lambda link: link.type == key, spare=key)
    fields = [f for f in revision.found.all(key) if f.style != "statement" or key not in EDGES]
    if not fields:
        if value:
            _add_field(revision, key, value)
        return
    first, *others = fields
    clear = [
        _rewritten(revision, f, ()) if f.style == "yaml" else _gone(revision, f) for f in others
    ]
    keep = value or first.style != "line"
    revision.replace(_rewritten(revision, first, value) if keep else _gone(revision, first), *clear)


def _gone(revision: Revision, field: Field) -> tuple[Span, str]:
    return revision.without_lines(field.whole)


def _add_field(revision: Revision, key: str, value: Value) -> None:
    """Beside the file's other fields, written as they are. adr-tools breaks on front matter."""
    found, text = revision.found, revision.text
    if found.front_matter.closing is not None:
        at = found.front_matter.closing
        revision.replace((Span(at, at), f"{key}: {yaml_value(value)}\n"))
        return
    label, words = key.replace("_", " ").capitalize(), _inline(key, value)
    header = [s.body for s in found.sections if s.key == "metadata"]
    models = [
        field
        for field in found.fields
        if field.style in ("line", "row")
        and field.whole != field.value
        and "\n" not in text[field.whole.start : field.value.end]
        and any(body.start <= field.whole.start < body.end for body in header)
    ]
    if not models:
        revision.insert_block(found.header_end, f"{label}: {words}")
        return
    model = models[-1]
    lead = _LABEL_WORDS.sub(label, text[model.whole.start : model.value.start], count=1).rstrip()
    at = model.whole.end
    if model.style == "row":
        line = "{} {} |".format(lead, words.replace("|", "\\|"))
    else:
        line = f"{lead} {words}{'**' * (lead.count('**') % 2)}"
    if model.style == "line" and not re.match(r"\s*[-*+>] ", lead):
        after = text.find("\n\n", model.value.end)
        stops = [body.end for body in header if body.end >= at]
        revision.insert_block(min(stops[0], after + 1 if after >= 0 else len(text)), line)
    else:
        revision.replace((Span(at, at), f"{line}\n" if text[at - 1] == "\n" else f"\n{line}"))


def _set_title(revision: Revision, title: str) -> None:
    changes = [(revision.found.title.value, heading_text(title))] if revision.found.title else []
    for field in revision.found.all("title"):
        numbering = field.text.removesuffix(without_number(field.text)[1])
        changes.append(_rewritten(revision, field, numbering + title))
    if changes:
        revision.replace(*changes)
    else:
        revision.insert_block(revision.found.front_matter.end, f"# {heading_text(title)}")


def _set_status(revision: Revision, path: str, word: str) -> None:
    wanted = statuses.status_of(word)
    if wanted != SUPERSEDED:
        remove_links(revision, path, lambda link: link.type == SUPERSEDED_BY)
    deciding = deciding_field(revision.found)
    stated = revision.found.all("status")
    headings = revision.found.named("status")
    if not stated and headings:
        revision.insert_block(headings[0].body.start, word.capitalize())
        return
    if not stated:
        _add_field(revision, "status", word)
        return
    deciding = deciding or stated[0]
    is_remark = deciding.style == "statement" and not statuses.opens_with_status(deciding.text)
    unknown = not statuses.status_of(deciding.text) and _says_more(deciding.text)
    if is_remark and (unknown or mentions_in(revision, path, deciding)):  # "Amended by …" stays
        revision.insert_block(deciding.whole.start, word.capitalize())
        return
    changes = [_restated(revision, path, deciding, word)]
    rank = statuses.LATEST_FIRST.index
    for field in stated:
        said = statuses.status_of(field.text)
        if field is deciding or not said or not wanted or said == wanted:
            continue
        if field.style != "statement" or deciding.style != "statement":
            if statuses.opens_with_status(field.text):
                changes.append(_restated(revision, path, field, word))  # the file says it twice
        elif rank(said) < rank(wanted) and (
            field is stated[0] or statuses.opens_with_status(field.text)
        ):
            changes.append(_gone(revision, field))  # a later step would outrank the new status
    revision.replace(*changes)


def _restated(revision: Revision, path: str, field: Field, word: str) -> tuple[Span, str]:
    old = statuses.WORD.search(field.text)
    sample = old[0] if old else "x" if field.style == "yaml" else "Xx"
    word = word.upper() if sample.isupper() else word.capitalize() if sample[0].isupper() else word
    # As the last step of a history, the word holds whatever stands before it.
    new = f"{field.text} → {word}" if _says_more(field.text) else word
    if old:
        # A date or a remark beside the word stays. An emoji spoke of the old status, and goes.
        before = field.text[: old.start()]
        before = before if re.search(r"\w", before) else re.sub(r"[^*_`(\[]", "", before)
        kept = before + word + field.text[old.end() :]
        same = statuses.status_of(kept) == statuses.status_of(word)
        if same and (statuses.opens_with_status(kept) or _says_more(field.text)):
            new = kept
    return _rewritten(revision, field, new)


def _says_more(status: str) -> bool:
    """Whether there is a remark here to keep, besides a status in a word or two."""
    return len(re.findall(r"\w+", status)) > 2


def _section_level(revision: Revision) -> int:
    return min((s.level for s in revision.found.sections if s.key and 0 < s.level < 6), default=2)


def _kinds(key: str) -> tuple[str, ...]:
    return (key, "options") if key == "alternatives" else (key,)


def _set_section(revision: Revision, path: str, key: str, value: Value) -> None:
    found, text = revision.found, revision.text
    sections = found.named(*_kinds(key))
    if not sections and found.all(key):
        _set_field(
            revision, path, key, " ".join(value.split()) if isinstance(value, str) else value
        )
    elif sections:
        # Background stays beside a new Context; Positive and Negative Consequences are one list.
        first, *others = [foremost(text, sections)] if key in ("context", "decision") else sections
        changes = [(Span(other.heading.start, other.body.end), "") for other in others]
        if re.match(r"\W*(?:positive|negative)", text[slice(*first.title)], re.IGNORECASE):
            changes.append((first.title, key.capitalize()))
        if first.key == "options" and not isinstance(value, str):
            value = _with_the_chosen(revision, path, first, value)
        revision.replace(_new_body(text, first, value), *changes)
    elif value:
        level = _section_level(revision)
        later = [kind for name in SECTIONS[SECTIONS.index(key) + 1 :] for kind in _kinds(name)]
        after = (s for s in found.sections if s.key in (*later, "links") and s.level <= level)
        at = next((section.heading.start for section in after), len(text))
        block = f"{'#' * level} {key.capitalize()}\n\n{section_body(value, level)}"
        revision.insert_block(at, block)


def _with_the_chosen(
    revision: Revision, path: str, section: Section, rejected: Sequence[str]
) -> list[str]:
    """A list of considered options holds the one that was taken too, and that keeps its place."""
    adr, options = parse(path, revision.encoded()), list(rejected)
    for at, (name, written) in enumerate(options_in(revision.text, section).items()):
        if adr and name not in (*adr.rejected, *rejected):
            options.insert(at, written)
    return options


def _new_body(text: str, section: Section, value: Value) -> tuple[Span, str]:
    old = text[slice(*section.body)]
    bullet = re.search(r"^([-*+]) ", old, re.MULTILINE)
    new = section_body(value, section.level, bullet[1] if bullet else "-")
    if not old.strip():
        above = "\n" if text[section.body.start - 1] == "\n" else "\n\n"
        return section.body, f"{above}{new}\n" + "\n" * (section.body.end < len(text))
    # Link definitions gather at the foot of a file, and belong to all of it.
    lines = old.rstrip().split("\n")
    while len(lines) > 1 and (not lines[-1].strip() or is_definition(lines[-1])):
        lines.pop()
    kept = "\n".join(lines)
    start = section.body.start + kept.rfind("\n", 0, len(kept) - len(kept.lstrip())) + 1
    return Span(start, section.body.start + len(kept)), new
