"""Which files a question names."""

import re
from collections.abc import Iterable

_MOST_FILES_FOR_A_PARTIAL_PATH = 3
_STEMS_THAT_NAME_NOTHING = "__init__ __main__ index main mod lib utils types readme changelog"
_GENERIC_STEMS = frozenset(_STEMS_THAT_NAME_NOTHING.split())
_PAUSES = ("...", "--")
_PATH = re.compile(r"[\w.@+~/\\-]+")


def folded(path: str, ignore_case: bool = True) -> str:
    """The same for every spelling that macOS takes for one path."""
    path = path.lower() if ignore_case else path
    if path.isascii():
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def file_name(path: str) -> str:
    """What a file is looked up by: the last word of its base name, in lower case."""
    words = _PATH.findall(folded(path.rpartition("/")[2]))
    return words[-1] if words else ""


def is_generic(name: str) -> bool:
    """Whether a base name says too little to stand for a file."""
    return name.lower().partition(".")[0] in _GENERIC_STEMS


def path_words(text: str) -> set[str]:
    """The words of a text that could be, or end, a path."""
    found = set(_PATH.findall(folded(text, ignore_case=False)))
    if not text.isascii():  # a path may stand in a sentence that has no spaces
        found.update(re.findall(_PATH.pattern, text, re.ASCII))
    found.update([word.partition(mark)[0] for word in found for mark in _PAUSES if mark in word])
    words = (word.replace("\\", "/").lstrip("@").rstrip(".") for word in found)
    return {w for w in words if "." in w or "/" in w or (w.istitle() and w.endswith("file"))}


def _seen_elsewhere(word: str, paths: list[str]) -> list[str]:
    """The file that a forge's link means, or a stack trace from a container or from CI."""
    if "/node_modules/" in word or "/site-packages/" in word:
        return []
    tails = [path for path in paths if "/" in path and folded(word).endswith(folded(f"/{path}"))]
    telling = [path for path in tails if path.count("/") > 1 or not is_generic(file_name(path))]
    return [max(telling, key=len)] if telling else []


def named_files(word: str, text: str, root: str, candidates: Iterable[str]) -> list[str]:
    """Those of the files with a word's base name that the word picks out."""
    if folded(word).startswith(folded(f"{root}/")):
        word = word.split("/", root.count("/") + 1)[-1]
    word = word.removeprefix("./")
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
    alike = [path for path in paths if folded(path) == folded(word)]
    ending = alike or [path for path in paths if folded(path).endswith(folded(f"/{word}"))]
    if word.startswith("/") and not ending:
        return _seen_elsewhere(word, paths)
    if "/" in word:
        return ending if len(ending) <= _MOST_FILES_FOR_A_PARTIAL_PATH else []
    return ending if len(ending) == 1 and (alike or not is_generic(word)) else []


def literal_prefix(glob: str) -> str:
    """The part of a glob before its first wildcard."""
    prefix = glob.removeprefix("./").strip("/")
    for wildcard in "*?[{\\":
        prefix = prefix.partition(wildcard)[0]
    return prefix
