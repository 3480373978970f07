"""What the text of a decision file writes as code, and the paths that it names."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from neuro_decisions.adr import locations
from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.read.outline import Outline, Section
from neuro_decisions.model.text import storable

MOST_CITED = 300
LONGEST_CITED = 200

_MOST_SEEN = 10_000
_TURNED_DOWN = ("alternatives", "options", "comparison")
_TOKEN = re.compile(
    r"(?<![`\\])(?P<ticks>`{1,3})(?!`)(?P<code>.{1,1000}?)(?<!`)(?P=ticks)(?!`)"
    r"|<!--.{0,2000}?-->|~~[^~]{1,2000}~~|!\[[^\[\]]*+\]\([^()]*+\)|\b[a-z]{2,9}://[^\s<>)]++"
    r"""|(?:\]\(\s*+|^\[[^\[\]\n]++\]:[ \t]*+|\bhref=["'])(?P<target><[^<>\n]++>|[^\s<>()"']++)"""
    r"|(?<![A-Za-z0-9_./@<\\-])(?P<word>[A-Za-z0-9_./][A-Za-z0-9_./*-]*+)(?!@)",
    re.DOTALL | re.MULTILINE,
)
# "and/or", "Node.js" and "example.com" are not.
_PATH = re.compile(
    r"(?:\.\.?|src|lib|app|apps|pkg|cmd|internal|packages|crates|docs?|tests?|scripts|config)/.+"
    r"|\.?\w[^/]*/(?:.*/|.*\*|.*\.[a-z]\w{0,9})?"
    r"|/.+/.*\.[a-z]\w{0,9}"
    r"|(?![A-Z]\w*\.js$)\.?\w[\w.-]+\.(?!(?:com|org|net|io|dev|ai|gov|edu|uk|de)$)[a-z]{2,6}"
)


def _passages(text: str, section: Section) -> Iterator[str]:
    """Its heading and its prose, but for any subsection about what was turned down."""
    yield text[slice(*section.title)]
    skipping = ""
    for token in section.tokens:
        if token.type == "subheading":
            title = text[slice(*token.meta["title"])]
            if not skipping or token.tag <= skipping:
                skipping = token.tag if key_of(title) in _TURNED_DOWN else ""
            if not skipping:
                yield title
        elif token.type == "inline" and not skipping:
            yield token.content


def _linked(target: str, folder: str) -> str | None:
    path = unquote(re.split("[#?]", target.strip("<>"))[0])
    if not path or ":" in path or path.startswith("//"):
        return None
    return locations.within("" if path.startswith("/") else folder, path.lstrip("/"))


def _named(token: re.Match[str], folder: str) -> str | None:
    if token["target"]:
        return _linked(token["target"], folder)
    if token["code"]:
        code = " ".join(token["code"].split())
        is_relative = code.startswith("../") and " " not in code
        return (is_relative and locations.within(folder, code)) or code
    word = (token["word"] or "").rstrip(".-")
    word = word if "/*" in word else word.rstrip("*")  # the end of some bold text
    if len(word) > LONGEST_CITED or not _PATH.fullmatch(word):
        return None
    # In prose, `./gradlew` is said from the top.
    return locations.within(folder if word.startswith("../") else "", word.lstrip("/"))


def cited_in(path: str, text: str, found: Outline) -> tuple[str, ...]:
    """In order, each once. Whether a path exists, or a name is distinctive, is not asked here."""
    passages = [field.text for field in found.front_matter.fields if field.key == "title"]
    for section in found.sections:
        if section.key not in _TURNED_DOWN:
            passages += _passages(text, section)
    tokens = (token for passage in passages for token in _TOKEN.finditer(passage))
    telling = (token for token in tokens if not (token["word"] or "/").rstrip(".").isalnum())
    names = (_named(token, path.rpartition("/")[0]) for token in islice(telling, _MOST_SEEN))
    kept = (storable(name) for name in names if name and len(name) <= LONGEST_CITED)
    return tuple(dict.fromkeys(kept))[:MOST_CITED]
