"""Lines that change in the ordinary run of work: imports, versions, checksums and inline tests."""

import re
from collections.abc import Iterator

from neuro_decisions.source.languages import language_of

_VERSION = r"(?<![\w.])v?\d++\.\d++\.\d++(?:[-+][\w.]++|\.?[a-z]++\d++)?(?!\w|\.\d)"
_CHECKSUM = r"\b[0-9a-fA-F]{32,128}+\b|\b(?:sha\d++|h1)[-:=][\w+/=-]{20,}+"
_OWN_VERSION = r"""^[\s"'<]*+(?:[\w.]++ ){0,3}_*+(?i:version)_*+["']?\s*+[:=>]\W*+v?\d++\.\d"""
_STAMP = re.compile(f"{_VERSION}|{_CHECKSUM}")
_DOTTED, _LONG_WORD = re.compile(r"\.\d"), re.compile(r"[\w+/]{32}")
_MOST_WORDS = 5  # around a version, in a line that does nothing but give it

_SCRIPT = (
    r"import\b(?![ \t]*+[(.])[^;'\"]{0,5000}+['\"]|export (?:type )?\{[^}]{0,5000}+\} from\b"
    r"|(?:const|let|var) [^=;]{1,500}+= require\([^)]*+\);?(?=\r?\n)"
)
_ONE_LINE = r"import [^\n(]"
_IMPORTS = {
    "c": "#include",
    "cpp": "#include",
    "csharp": r"using [\w. ]++;",
    "go": rf"import \([^)]{{0,5000}}+|{_ONE_LINE}",
    "java": _ONE_LINE,
    "javascript": _SCRIPT,
    "kotlin": _ONE_LINE,
    "php": r"use [\w\\]",
    "python": r"[ \t]*+(?:from [\w.]++ import (?:\([^)]{0,5000}+)?|import \w)",
    "ruby": r"require(?:_relative)? ",
    "rust": r"[ \t]*+(?:pub(?:\(\w++\))? )?(?:use [\w:][^;]{0,5000}+|mod \w++);",
    "scala": _ONE_LINE,
    "swift": _ONE_LINE,
    "tsx": _SCRIPT,
    "typescript": _SCRIPT,
}
_RUST_TESTS = (
    r"#\[cfg\(test\)\]\s*+(?:#[^\n]*+\s*+){0,20}+(?:pub\S*+ )?mod \w++ \{"
    r"[^\n]*+(?:\n(?!\})[^\n]*+)*+(?:\n\})?"
)


def import_lines(path: str, text: str) -> set[int]:
    """Their numbers, from 1."""
    pattern = _IMPORTS.get(language_of(path) or "")
    return {n for lines in _matching(pattern, text) for n in lines} if pattern else set()


def test_modules(path: str, text: str) -> list[range]:
    """The lines of the tests that a source file holds, as is the custom in Rust."""
    return list(_matching(_RUST_TESTS, text)) if language_of(path) == "rust" else []


def _matching(pattern: str, text: str) -> Iterator[range]:
    text, line, done = f"\n{text}", 0, 0
    for found in re.finditer(rf"\n(?:{pattern})", text):
        line += text.count("\n", done, found.start())
        done = found.start()
        yield range(line + 1, line + 1 + found[0].count("\n"))


def without_stamps(line: str) -> str:
    """The line with a mark in place of each version and checksum."""
    return _STAMP.sub("\0", line) if _has_a_sign(line) else line


def _has_a_sign(line: str) -> bool:
    """Searching for a long word from each of its letters is slow, and splitting is not."""
    return bool(_DOTTED.search(line)) or any(
        len(word) >= 32 and _LONG_WORD.search(word) for word in line.split()
    )


def is_a_stamp(line: str) -> bool:
    """Whether the line does nothing but give a version or a checksum."""
    if "(" in line or not _has_a_sign(line):
        return False
    if re.search(_CHECKSUM, line) or re.search(_OWN_VERSION, line):
        return True
    rest = without_stamps(line)
    return rest != line and len(re.findall(r"[\w-]+", rest)) <= _MOST_WORDS


def is_a_pin(path: str, stamp: str) -> bool:
    """Whether a stamp chooses the version of something else, and is not the project's own."""
    is_own = re.search(_OWN_VERSION, stamp) or path.rpartition("/")[2].lower().startswith("version")
    return bool(re.search(_VERSION, stamp)) and not is_own
