"""Which files a question names."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MOST_FILES_FOR_A_PARTIAL_PATH = 3
_STEMS_THAT_NAME_NOTHING = "__init__ __main__ index main mod lib utils types readme changelog"
_GENERIC_STEMS = frozenset(_STEMS_THAT_NAME_NOTHING.split())
_PATH = re.compile(r"[\w.@+~/\\-]+")


def file_name(path: str) -> str:
    """What a file is looked up by: the last word of its base name, in lower case."""
    words = _PATH.findall(path.rpartition("/")[2])
    return words[-1].lower() if words else ""


def path_words(text: str) -> set[str]:
    """The words of a text that could be, or end, a path."""
    found = set(_PATH.findall(text))
    if not text.isascii():  # a path may stand in a sentence that has no spaces
        found.update(re.findall(_PATH.pattern, text, re.ASCII))
    words = (word.replace("\\", "/").lstrip("@").rstrip(".") for word in found)
    return {w for w in words if "." in w or "/" in w or (w.istitle() and w.endswith("file"))}


def named_files(word: str, text: str, root: str, candidates: Iterable[str]) -> list[str]:
    """Those of the files with a word's base name that the word picks out."""
    word = word.removeprefix(f"{root}/").removeprefix("./")
    paths = list(candidates)
    whole = [
        path
        for path in paths
        if word in (path, f"a/{path}", f"b/{path}") or (not _PATH.fullmatch(path) and path in text)
    ]
    if whole:
        return whole
    while word.startswith("../"):
        word = word[3:]
    ending = [path for path in paths if f"/{path}".lower().endswith(f"/{word}".lower())]
    if "/" in word:
        return ending if len(ending) <= _MOST_FILES_FOR_A_PARTIAL_PATH else []
    generic = word.lower().partition(".")[0] in _GENERIC_STEMS
    return ending if len(ending) == 1 and not generic else []


def literal_prefix(glob: str) -> str:
    """The part of a glob before its first wildcard."""
    prefix = glob.removeprefix("./").strip("/")
    for wildcard in "*?[{\\":
        prefix = prefix.partition(wildcard)[0]
    return prefix
