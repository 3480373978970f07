"""Taking the markers off Markdown lists, since formatters exchange and renumber them."""

from __future__ import annotations

import re

_MARKER = re.compile(r"[ \t>]*+(?:[-+*]|(\d++)[.)])(?= |$)")
_NOT_A_PARAGRAPH = ("#", "```", "~~~", "|", "<", ">", "---", "===")


def without_list_markers(text: str) -> str:
    """Only a list that starts at 1 can interrupt a paragraph.

    Any other number there is part of the text, and stays when prettier joins the lines.
    """
    lines = text.split("\n")
    paragraph: int | None = None  # the column of the one that the last line was in
    for at, line in enumerate(lines):
        words = line.lstrip()
        column = len(line) - len(words)
        marker = _MARKER.match(line)
        if marker is None:
            if not words or words.startswith(_NOT_A_PARAGRAPH):
                paragraph = None
            elif paragraph is None:
                paragraph = column
        elif marker[1] in (None, "1") or paragraph is None or column < paragraph:
            lines[at], paragraph = line[marker.end() :], marker.end() + 1
    return "\n".join(lines)
