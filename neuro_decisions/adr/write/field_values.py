"""Setting one labelled field of a decision file, as its other fields are written."""

import re
from collections.abc import Sequence

from neuro_decisions.adr.fields import EDGES, GUARDS, Field, Span
from neuro_decisions.adr.read.front_matter import yaml_value
from neuro_decisions.adr.write.revision import Revision
from neuro_decisions.adr.write.unlink import remove_links

Value = str | Sequence[str]

_LABEL_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")
_CLOSES_A_LABEL = re.compile(r"[:：|]|\w[*_]")


def _inline(key: str, value: Value) -> str:
    if isinstance(value, str):
        return value
    is_code = key in ("areas", "subjects")
    return ", ".join(f"`{item}`" if is_code or "," in item else item for item in value)


def rewritten(revision: Revision, field: Field, value: Value) -> tuple[Span, str]:
    old = revision.text[slice(*field.value)]
    if not field.in_front_matter:
        new = _inline(field.key, value)
        if field.style in ("row", "cell"):
            new = new.replace("|", "\\|")
        if field.style != "line":
            return field.value, new
        start = field.value.start
        if re.match(r"[-*+] ", old):  # a list beneath the label moves up beside it
            start = len(revision.text[:start].rstrip())
        spaced = revision.text[start - 1].isspace()
        return Span(start, field.value.end), new if spaced else f" {new}"
    block = re.match(r"[^\n]*\n(?:[ \t]*(?:#.*)?\n)*([ \t]*- )", old)
    if block and field.style == "yaml" and value and not isinstance(value, str):
        items = f"\n{block[1]}".join(map(yaml_value, value))
        return Span(field.value.start + block.end(), field.value.end), items
    gap = old[: len(old) - len(old.lstrip(" \t"))] or (" " if field.style == "yaml" else "")
    quote = old.lstrip()[:1]
    if isinstance(value, str) and quote in ("'", '"') and not set(value) & {quote, "\\"}:
        return field.value, f"{gap}{quote}{value}{quote}"
    return field.value, gap + _spelt(revision, field.key, value)


def _spelt(revision: Revision, key: str, value: Value) -> str:
    is_date = key == "date" and re.fullmatch(r"[\d-]+", str(value))
    return str(value) if is_date else revision.found.front_matter.spelt(value)


def _takes_a_list(revision: Revision, key: str) -> bool:
    stated = revision.found.all(key)
    return stated[0].in_front_matter if stated else bool(revision.found.front_matter.slot)


def _set_guard_lines(revision: Revision, path: str, key: str, guards: Sequence[str]) -> None:
    """Each has a line of its own, as commas part its globs."""
    stated = revision.found.all(key)
    if stated and stated[0].style == "statement":
        lead = revision.text[stated[0].whole.start : stated[0].value.start]
        set_field(revision, path, key, f"\n{lead}".join(guards))
        return
    set_field(revision, path, key, guards[0] if guards else "")
    for guard in guards[1:]:
        add_field(revision, key, guard)


def set_field(revision: Revision, path: str, key: str, value: Value) -> None:
    if key in GUARDS and not isinstance(value, str) and not _takes_a_list(revision, key):
        _set_guard_lines(revision, path, key, value)
        return
    if key in EDGES:
        remove_links(revision, path, lambda link: link.type == key, spare=key)
    fields = [f for f in revision.found.all(key) if f.style != "statement" or key not in EDGES]
    if not fields:
        if value:
            add_field(revision, key, value)
        return
    first, *others = fields
    clear = [
        rewritten(revision, f, ()) if f.in_front_matter else removed(revision, f) for f in others
    ]
    keep = value or first.style not in ("line", "definition", "statement")
    revision.replace(
        rewritten(revision, first, value) if keep else removed(revision, first), *clear
    )


def removed(revision: Revision, field: Field) -> tuple[Span, str]:
    return revision.without_lines(field.whole)


def add_field(revision: Revision, key: str, value: Value) -> None:
    """Beside the file's other fields, written as they are. adr-tools breaks on front matter."""
    found, text = revision.found, revision.text
    if slot := found.front_matter.slot:
        pair = f"{key}{' =' if found.front_matter.is_toml else ':'} {_spelt(revision, key, value)}"
        revision.replace((Span(slot.at, slot.at), f"{slot.before}{pair}{slot.after}"))
        return
    label, words = key.replace("_", " ").capitalize(), _inline(key, value)
    header = [s.body for s in found.sections if s.key == "metadata"]
    models = [
        field
        for field in found.fields
        if field.style in ("line", "row")
        and field.whole != field.value
        and "\n" not in text[field.whole.start : field.value.end]
        and _CLOSES_A_LABEL.search(text, field.whole.start, field.value.start)
        and any(body.start <= field.whole.start < body.end for body in header)
    ]
    if not models and (terms := [f for f in found.fields if f.style == "definition"]):
        revision.insert_block(terms[-1].whole.end, f"{label}\n: {words}")
        return
    if not models:
        revision.insert_block(found.header_end, f"{label}: {words}")
        return
    model = models[-1]
    lead = _LABEL_WORDS.sub(label, text[model.whole.start : model.value.start], count=1).rstrip()
    at = model.whole.end
    if model.style == "row":
        line = "{} {} |".format(lead, words.replace("|", "\\|"))
    else:
        line = f"{lead} {words}{'**' if lead.count('**') % 2 else ''}"
    if model.style == "line" and not re.match(r"\s*[-*+>] ", lead):
        after = text.find("\n\n", model.value.end)
        stops = [body.end for body in header if body.end >= at]
        revision.insert_block(min(stops[0], after + 1 if after >= 0 else len(text)), line)
    else:
        revision.replace((Span(at, at), f"{line}\n" if text[at - 1] == "\n" else f"\n{line}"))
