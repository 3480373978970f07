"""Making untrusted text inert before it reaches a terminal, a page or a prompt."""

import json

# Controls, line separators, and the invisible characters that reorder or smuggle text.
_HIDDEN = (
    range(0x20),
    range(0x7F, 0xA0),
    range(0x2028, 0x202F),
    range(0x2066, 0x206A),
    range(0xD800, 0xE000),
    range(0xE0000, 0xE0080),
)
# Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose particles join the word before them.
_UNSPACED = (
    *((0x0E00, 0x0EFF), (0x1000, 0x11FF), (0x1780, 0x17FF), (0x3040, 0x9FFF)),
    *((0xAC00, 0xD7AF), (0xF900, 0xFAFF), (0x20000, 0x323AF)),
)


def _visible(character: str) -> str:
    if any(ord(character) in hidden for hidden in _HIDDEN):
        return ascii(character)[1:-1]
    return character


def printable(text: str, keep: str = "") -> str:
    """`text` with every control character spelt out, bar those in `keep`: one line by default."""
    if text.isprintable():
        return text
    return "".join(c if c in keep or c.isprintable() else _visible(c) for c in text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(width - 1, 0)].rstrip() + "…"


def cells(text: str) -> int:
    """How many columns of a terminal it takes: a Chinese character or an emoji takes two."""
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width

    return len(text) + sum(east_asian_width(character) in "WF" for character in text)


def counted(number: int, noun: str) -> str:
    """`1 decision`, `2 decisions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= ord(character) <= high for low, high in _UNSPACED)


def decoded(raw: bytes) -> str:
    """A file as an editor or PowerShell saved it: UTF-8 or UTF-16. Raises UnicodeDecodeError."""
    return raw.decode(json.detect_encoding(raw))


def storable(text: str) -> str:
    """Without the lone surrogates that UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
