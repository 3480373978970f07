"""The text of a new decision file."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.adr.languages import unaccented
from neuro_decisions.adr.locations import is_record_name
from neuro_decisions.adr.markdown import contained, fenced, heading_text
from neuro_decisions.adr.read.front_matter import yaml_value

SECTIONS = ("context", "decision", "alternatives", "consequences")
LONGEST_SLUG = 60

_MOST_BYTES = 180  # file systems take 255 for a name, and a temporary copy has a longer one


class Snapshot(NamedTuple):
    """A source document, as it read when the decision was made."""

    source: str
    text: str


def _letters(title: str) -> list[str]:
    """Each with the vowel signs and other marks that it bears, and a hyphen between words."""
    # Unicode's compatibility form takes the Thai and the Lao vowel "am" apart.
    text = re.sub("[^ำຳ]+", lambda run: unicodedata.normalize("NFKC", run[0]), title)
    letters = ["-"]
    for character in re.sub("['’\u200c\u200d\ufe00-\ufe0f]", "", unaccented(text)):
        if unicodedata.category(character) in ("Mn", "Mc") and letters[-1] != "-":
            letters[-1] += character
        elif character.isalnum():
            letters.append(character)
        elif letters[-1] != "-":
            letters.append("-")
    return letters[1:-1] if letters[-1] == "-" else letters[1:]


def file_name(number: int, title: str) -> str:
    """`0007-use-postgres.md`. Accents go, and a script with no Latin spelling stays."""
    slug = ""
    for letter in _letters(title):
        full = len(slug + letter) > LONGEST_SLUG or len((slug + letter).encode()) > _MOST_BYTES
        if full:
            slug = slug if letter == "-" else slug.rsplit("-", 1)[0]
            break
        slug += letter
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
