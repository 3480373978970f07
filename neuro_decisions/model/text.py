"""Making untrusted text inert before it reaches a terminal, a page or a prompt."""

import json
import re
from collections.abc import Callable

# Controls, line separators, and what reorders text. Ids are made of text with these spelt out.
_CONTROLS = "\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f"
# The rest of Unicode's Default_Ignorable_Code_Point, and the format characters with no glyph.
_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U00013430-\U0001343f\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0080-\U000e0fff"
)
# Those of them that `str.isprintable` lets by.
_PASS_FOR_PRINTABLE = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0").union(
    map(chr, (*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)))
)
_EMOJI = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
# Arabic to Sinhala, Tibetan, Myanmar, Khmer and Mongolian, less what is invisible in them.
_JOINING = "[\u0620-\u0dff\u0f00-\u109f\u1780-\u17b3\u17b6-\u17ff\u1820-\u18af]"
_WITHOUT_SPACES = "[\u0e01-\u0eff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff]"
_FLAGS = ("".join(chr(0xE0000 + ord(c)) for c in f"gb{land}\x7f") for land in ("eng", "sct", "wls"))
# Where one shapes what is seen. Each needs something visible before it, so no run of them is kept.
_SHAPING = "|".join(
    (
        f"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])",
        "(?<=[0-9#*])\ufe0f(?=\u20e3)",
        f"(?<=\U0001f3f4)(?:{'|'.join(_FLAGS)})",
        f"(?<={_JOINING})[\u200c\u200d]",
        f"(?<=[0-9A-Za-z])\u200c(?={_JOINING})",  # a Persian ending on a foreign word
        f"(?<={_WITHOUT_SPACES})\u200b(?={_WITHOUT_SPACES})",
        "(?<=[\u1820-\u18af])[\u180b-\u180f]",
        "(?<=[\u3400-\u9fff\U00020000-\U000323af])[\ufe00-\ufe02\U000e0100-\U000e011f]",
    )
)
# Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose particles join the word before them.
UNSPACED = (
    *((0x0E00, 0x0EFF), (0x1000, 0x11FF), (0x1780, 0x17FF), (0x3040, 0x9FFF)),
    *((0xAC00, 0xD7AF), (0xF900, 0xFAFF), (0x20000, 0x323AF)),
)


def _spelt(character: str) -> str:
    return ascii(character)[1:-1]


def printable(text: str, keep: str = "", spell: Callable[[str], str] = _spelt) -> str:
    """`text` with all that cannot be seen spelt out, bar what is in `keep`: one line by default.

    A joiner or a selector stays where an emoji or a script needs it.
    """
    words = "".join(text.split())
    if words.isprintable() and _PASS_FOR_PRINTABLE.isdisjoint(words):
        return without_controls(text, keep, spell)  # the pattern below is slow to compile
    hidden = f"[{_CONTROLS}{_INVISIBLE}]"
    return re.sub(
        f"(?={hidden})(?:({_SHAPING})|{hidden})",
        lambda found: found[0] if found[1] or found[0] in keep else spell(found[0]),
        text,
    )


def without_controls(text: str, keep: str = "", spell: Callable[[str], str] = _spelt) -> str:
    """For text that goes on record, and so must stay as near to what was said as it can."""
    if text.isprintable():
        return text
    return re.sub(f"[{_CONTROLS}]", lambda c: c[0] if c[0] in keep else spell(c[0]), text)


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
    return character >= "\u0e00" and any(low <= ord(character) <= high for low, high in UNSPACED)


def decoded(raw: bytes) -> str:
    """A file as an editor or PowerShell saved it: UTF-8 or UTF-16. Raises UnicodeDecodeError."""
    return raw.decode(json.detect_encoding(raw))


def storable(text: str) -> str:
    """Without the lone surrogates that UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
