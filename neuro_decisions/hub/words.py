"""Text as plain words, so that SQLite, PostgreSQL and Qdrant all split it alike."""

import re
import unicodedata
from typing import NamedTuple

from neuro_decisions.following.published import Published
from neuro_decisions.store.index.fulltext import FILLERS, STEMMED_APART, with_parts

_LONGEST_TEXT = 30_000
_MOST_TERMS = 32


class Term(NamedTuple):
    spellings: tuple[str, ...]  # any one of these phrases
    is_prefix: bool


def _plain(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare).lower()))


def as_words(text: str) -> str:
    return _plain(with_parts(text[:_LONGEST_TEXT]))


def words_of(published: Published) -> tuple[str, str]:
    """Its gist, and the rest."""
    d = published.decision
    sections = (value for key, value in d.details if d.path or key == "Scope")
    rest = (*d.rejected, *d.constraints, *published.aliases, d.path or "", d.context, *sections)
    return as_words(" ".join((d.rationale, *d.subjects))), as_words(" ".join(rest))


def terms_of(text: str) -> list[Term]:
    """As in a clone's own search: quotes make a phrase, and a closing `*` a prefix."""
    found: dict[Term, bool] = {}
    for phrase, word in re.findall(r'"([^"]*)"|(\S+)', text):
        whole = as_words((phrase or word).lower())
        parts = _plain(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", word))
        forms = next((forms for forms in STEMMED_APART if whole in forms), ())
        if whole:
            spellings = (whole, *([parts] if parts.isascii() and parts else []), *forms)
            found[Term(tuple(dict.fromkeys(spellings)), word.endswith("*"))] = whole in FILLERS
    return ([term for term, is_filler in found.items() if not is_filler] or [*found])[:_MOST_TERMS]
