"""What a decision is about: the names in its `Subjects:` line and in its backticks."""

import re
from collections.abc import Iterable

LONGEST_SUBJECT = 200
PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc")  # a name that stands only there is in no code

# A backslash before a backtick is left over from quoting for a shell.
_QUOTED = re.compile(r"\\?(?<!`)`++([^`]+?)\\?`++")
_ITEM = re.compile(r"(?:\([^()]{0,200}\)|<[^<>]{0,200}>|[^,;、，；])+")
_SYMBOL = re.compile(r"(?=.*[^\W\d])[^\s(<]+(\(.*\)|<.*>)?|<\w+>")
_REMARK = r"(?:^|\s)(?:\([^()]{0,200}\)|—[^,;]*)"
_BULLET = r"(?:^|\s)[-*•]\s"
_FILE_NAME = (
    r"(?i)\.(?:[cm]?[jt]sx?|py|rb|rs|go|sh|java|[ch](?:pp)?|cs|css|html|sql|tf"
    r"|ya?ml|json|toml|xml|ini|cfg|conf|lock|txt|md)$"
)
_JOINING = ("and", "&", "or", "in", "of", "from", "on")
_NO_SUBJECT = ("none", "n/a")


def unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def _is_name(word: str) -> bool:
    return not word.isalpha() or not (word.islower() or word.istitle() or word.isupper())


def _unquoted(text: str) -> list[str]:
    """Commas part subjects. So do spaces, between words that are all plainly code."""
    found = []
    for item in _ITEM.findall(re.sub(_REMARK, ",", text) if "(" in text or "—" in text else text):
        words = item.strip(" `'\"“”‘’").removesuffix(".").split()
        if words and words[0] in _JOINING:
            del words[0]
        names = [word for word in words if word != "and"]
        if all(map(_is_name, names)) and not any(mark in item for mark in "(<"):
            found += names
        else:
            found.append(" ".join(words))
    return [subject for subject in found if any(map(str.isalnum, subject))]


def stated_subjects(value: str) -> tuple[str, ...]:
    """The names in a `Subjects:` value, with or without backticks."""
    if value.lower().rstrip(".") in _NO_SUBJECT:
        return ()
    if value.startswith(("- ", "* ", "• ")):
        value = re.sub(_BULLET, ", ", value)
    elif value[:1] + value[-1:] == "[]":
        value = value[1:-1]
    found: list[str] = []
    for number, piece in enumerate(_QUOTED.split(value)):
        if number % 2:
            found += [name.strip() for name in _ITEM.findall(piece)] if ", " in piece else [piece]
        elif piece.strip(", ") and not piece.strip().startswith("- "):  # a remark on a name
            found += _unquoted(piece)
    return unique(map(str.strip, found))


def backticked_symbols(text: str) -> tuple[str, ...]:
    """The backticked names in prose; commands and expressions are not names."""
    if "`" not in text:
        return ()
    quoted = (piece.strip() for piece in _QUOTED.findall(text))
    return unique(p for p in quoted if len(p) <= LONGEST_SUBJECT and _SYMBOL.fullmatch(p))


def spelt_in_code(subject: str) -> str:
    """The word by which code would spell a subject. Empty for a phrase, a path or a file's name."""
    name = subject.partition("(")[0].strip()
    if not re.fullmatch(r"[\w$@:.#>-]+", name) or is_a_file_name(subject):
        return ""
    last = re.split(r"::|->|[.#:]", name)[-1]
    return last if any(map(str.isalpha, last)) else ""


def is_a_file_name(text: str) -> bool:
    return bool(re.search(_FILE_NAME, text))
