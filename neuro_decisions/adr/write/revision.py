"""A file under edit, whose encoding and line endings come out as they went in."""

import re
from bisect import bisect_left

from neuro_decisions.adr.fields import Span
from neuro_decisions.adr.limits import Malformed, Unchangeable
from neuro_decisions.adr.read.outline import outline
from neuro_decisions.adr.read.parse import decode, normalised

_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class Revision:
    """`text` has bare line feeds, and `found` is its outline; both follow every change."""

    def __init__(self, raw: bytes) -> None:
        self._exact = decode(raw)
        forms = ((mark, codec) for codec in _CODECS for mark in ("", "\ufeff"))
        self._mark, self._codec = next(f for f in forms if (f[0] + self._exact).encode(f[1]) == raw)
        ending = re.search(r"\r\n?|\n", self._exact)
        self._newline = ending[0] if ending else "\n"
        self._reread()

    def _reread(self) -> None:
        self.text = normalised(self._exact)
        self.found = outline(self.text)

    def replace(self, *changes: tuple[Span, str]) -> None:
        """Makes changes that do not overlap, all measured against the present `text`."""
        pairs = [found.start() - n for n, found in enumerate(re.finditer("\r\n", self._exact))]
        for span, new in sorted(changes, reverse=True):
            start, end = (at + bisect_left(pairs, at) for at in span)
            self._exact = self._exact[:start] + new.replace("\n", self._newline) + self._exact[end:]
        try:
            self._reread()
        except Malformed:
            raise Unchangeable(
                "the change would break its front matter, as when another field is an alias "
                "of this one; make it by hand"
            ) from None

    def insert_block(self, at: int, block: str) -> None:
        """Adds a paragraph or a section, with one blank line on each side."""
        before, after = self.text[:at], self.text[at:]
        above = "\n" * (2 - (len(before[-2:]) - len(before[-2:].rstrip("\n")))) if before else ""
        below = "\n" if after and not after.startswith("\n") else ""
        self.replace((Span(at, at), f"{above}{block}\n{below}"))

    def without_lines(self, whole: Span) -> tuple[Span, str]:
        """The change that removes some lines, and the blank line that only they needed."""
        start, end = whole
        alone = self.text.endswith("\n\n", 0, start) and self.text[end : end + 1] in ("\n", "")
        return Span(start - alone, end), ""

    def encoded(self) -> bytes:
        return (self._mark + self._exact).encode(self._codec, "replace")
