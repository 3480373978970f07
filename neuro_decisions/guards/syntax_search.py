"""Finding patterns in ast-grep's tree. It can end the process: call it through `matching`."""

import re
from bisect import bisect_right

from ast_grep_py import SgNode, SgRoot

from neuro_decisions.guards import text_search
from neuro_decisions.guards.readings import readings

# Where a bare word is a value, and may be one of many in a string: a command in a workflow, say.
_DATA = ("bash", "css", "hcl", "html", "json", "yaml")
_COMMENTS = ("comment", "line_comment", "block_comment", "multiline_comment", "js_comment")
_NOT_A_NAME = ("string", "comment", "text", "heredoc")


def _as_a_name(root: SgNode, name: str) -> list[SgNode]:
    """Of a variable, a member or a type alike, which ast-grep would tell apart."""
    found = (node for node in root.find_all(regex=f"^{name}$") if not node.children())
    return [node for node in found if not any(word in node.kind() for word in _NOT_A_NAME)]


def _comments(root: SgNode) -> list[tuple[int, int]]:
    found = []
    for kind in _COMMENTS:
        try:
            found += [node.range() for node in root.find_all(kind=kind)]
        except RuntimeError:  # the grammar has no such kind
            continue
    return sorted((place.start.index, place.end.index) for place in found)


def _outside_comments(root: SgNode, pattern: str, text: str) -> list[int]:
    comments = _comments(root)

    def is_commented(offset: int) -> bool:
        before = bisect_right(comments, (offset, len(text)))
        return before > 0 and offset < comments[before - 1][1]

    return [at for at in text_search.offsets(pattern, text) if not is_commented(at)]


def _offsets(root: SgNode, language: str, pattern: str, text: str) -> list[int]:
    if language in _DATA and re.fullmatch(r"[\w./@-]+", pattern):
        return _outside_comments(root, pattern, text)
    if pattern.isidentifier():
        nodes = _as_a_name(root, pattern)
    elif ways := readings(language, pattern):
        nodes = [node for way in ways for node in root.find_all(pattern=way)]
    else:
        return _outside_comments(root, pattern, text)
    return sorted({node.range().start.index for node in nodes})


def search(language: str, text: str, patterns: list[str]) -> list[list[int]]:
    """For each pattern, where its matches start."""
    root = SgRoot(text, language).root()
    return [_offsets(root, language, pattern, text) for pattern in patterns]


def parses(language: str, pattern: str) -> bool:
    """In data, any words do, unless they were meant to have metavariables."""
    is_words = language in _DATA and not text_search.METAVARIABLE.search(pattern)
    return is_words or pattern.isidentifier() or bool(readings(language, pattern))
