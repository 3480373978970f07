"""Of all that a decision file cites, the paths and names that could lead from code to it."""

import re
from collections.abc import Iterator

from neuro_decisions.model.keys import is_coined
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.model.statements import APPLIES, NAME, PATH, SUBJECT, Record
from neuro_decisions.model.subjects import PROSE, is_a_file_name, spelt_in_code

_SHORTEST_NAME = 6
_JOINED = re.compile(r"(?:--)?[^\W\d][\w]*(?:[.-]\w+)+")
_ADDRESS = re.compile(r"\.(?:com|org|net|io|dev|gov|uk|local|internal)$")


def _paths(text: str) -> Iterator[str]:
    """With no slash at its end, it may be a file or a folder."""
    path = re.sub(r"(?::\d+(?:[-:]\d+)?|#.*)$", "", text).removeprefix("./").lstrip("/")
    if " " in path or ":" in path or not path or path.lower().endswith(PROSE):
        return
    if "*" in path:
        if folder := literal_prefix(path).rpartition("/")[0]:
            yield f"{folder}/"
    elif "/" in path:
        yield from {path, f"{path.rstrip('/')}/"}
    elif "." in path or path.endswith("file"):
        yield path


def _names(text: str) -> Iterator[str]:
    if "/" in text.partition(" ")[0] or is_a_file_name(text):
        return
    words = re.findall(r"\w+", re.sub(r"\S*/\S*", " ", text))
    yield from (word for word in words if is_coined(word))
    # The name of a setting or a flag, alone or with its value. In a command it could be anything.
    name = re.split(r"\s*[(=]|:\s", text)[0]
    if _JOINED.fullmatch(name) and not _ADDRESS.search(name):
        yield name


def cited_terms(record: Record) -> set[tuple[str, str]]:
    """Each with its kind."""
    subjects = {word for subject in record.stated if (word := spelt_in_code(subject))}
    written = (*record.cited, *record.stated)
    names = {name for text in (*written, *subjects) for name in _names(text)}
    return {
        *((APPLIES, glob) for glob in record.applies_to),
        *((PATH, path) for text in written for path in _paths(text)),
        *((NAME, name) for name in names if len(name) >= _SHORTEST_NAME),
        *((SUBJECT, word) for word in subjects),
    }
