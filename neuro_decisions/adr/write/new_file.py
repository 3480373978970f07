"""The text of a new decision file."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.adr.locations import is_record_name
from neuro_decisions.adr.markdown import contained, fenced, heading_text
from neuro_decisions.adr.read.front_matter import yaml_value

SECTIONS = ("context", "decision", "alternatives", "consequences")
LONGEST_SLUG = 60


class Snapshot(NamedTuple):
    """A source document, as it read when the decision was made."""

    source: str
    text: str


def file_name(number: int, title: str) -> str:
    """`0007-use-postgres.md`. Accents go, and a script with no Latin spelling stays."""
    letters = re.sub(
        r"(?<=[a-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", title).lower()
    )
    slug = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", letters)))
    if len(slug) > LONGEST_SLUG:
        slug = slug[: LONGEST_SLUG + 1].rsplit("-", 1)[0][:LONGEST_SLUG]
    name = f"{number:04}-{slug or 'decision'}"
    return f"{name}.md" if is_record_name(f"{name}.md") else f"{name}-choice.md"  # not a template


def section_body(value: str | Sequence[str], level: int = 2, bullet: str = "-") -> str:
    if isinstance(value, str):
        return contained(value, level)
    return "\n".join(f"{bullet} {' '.join(item.split())}" for item in value)


def snapshot_section(snapshot: Snapshot, level: int = 2) -> str:
    """Fenced, so that nothing in the document is taken for the record's own status or links."""
    text = re.sub(r"\r\n?", "\n", snapshot.text).strip("\n")
    return f"{'#' * level} Source: {' '.join(snapshot.source.split())}\n\n{fenced(text, 'text')}"


def render(
    heading: str,
    front_matter: Mapping[str, object],
    sections: Mapping[str, str | Sequence[str]],
    snapshots: Sequence[Snapshot] = (),
) -> str:
    fields = "".join(f"{key}: {yaml_value(value)}\n" for key, value in front_matter.items())
    blocks = [f"---\n{fields}---", f"# {heading_text(heading)}"]
    for key in SECTIONS:
        if sections.get(key):
            blocks += [f"## {key.capitalize()}", section_body(sections[key])]
    return "\n\n".join([*blocks, *map(snapshot_section, snapshots)]) + "\n"
