"""Setting one section of a decision file, at the level and in the order of its others."""

import re
from collections.abc import Sequence

from neuro_decisions.adr.fields import Span
from neuro_decisions.adr.markdown import is_definition
from neuro_decisions.adr.read.alternatives import options_in
from neuro_decisions.adr.read.outline import Section, foremost
from neuro_decisions.adr.read.parse import parse
from neuro_decisions.adr.write.field_values import Value, set_field
from neuro_decisions.adr.write.new_file import SECTIONS, section_body
from neuro_decisions.adr.write.revision import Revision


def section_level(revision: Revision) -> int:
    return min((s.level for s in revision.found.sections if s.key and 0 < s.level < 6), default=2)


def _kinds(key: str) -> tuple[str, ...]:
    return (key, "options") if key == "alternatives" else (key,)


def set_section(revision: Revision, path: str, key: str, value: Value) -> None:
    found, text = revision.found, revision.text
    sections = found.named(*_kinds(key))
    if not sections and found.all(key):
        set_field(revision, path, key, " ".join(value.split()) if isinstance(value, str) else value)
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
        level = section_level(revision)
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
        return section.body, f"{above}{new}\n" + ("\n" if section.body.end < len(text) else "")
    # Link definitions gather at the foot of a file, and belong to all of it.
    lines = old.rstrip().split("\n")
    while len(lines) > 1 and (not lines[-1].strip() or is_definition(lines[-1])):
        lines.pop()
    kept = "\n".join(lines)
    start = section.body.start + kept.rfind("\n", 0, len(kept) - len(kept.lstrip())) + 1
    return Span(start, section.body.start + len(kept)), new
