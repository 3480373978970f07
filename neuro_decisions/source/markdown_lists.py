"""Taking the markers off Markdown lists, since formatters exchange and renumber them."""

import re

_MARKER = re.compile(r"[ \t>]*+(?:[-+*]|(\d++)[.)])(?= |$)")
_CODE_INDENT = 4
_NOT_A_PARAGRAPH = ("#", "```", "~~~", "|", ">", "---", "===")


def without_list_markers(text: str) -> str:
    """Only a list that starts at 1 can interrupt a paragraph, and not from far in.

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
                paragraph = 0 if words[0] == "<" else column  # tags are indented for looks
        elif paragraph is None or column < paragraph + _reach(marker[1]):
            lines[at], paragraph = line[marker.end() :], marker.end() + 1
        elif marker[1] is None:  # a bullet says nothing, wherever it stands
            lines[at] = line[marker.end() :]
    return "\n".join(lines)


def _reach(number: str | None) -> int:
    """How far to the right of a paragraph's edge a marker still ends the paragraph."""
    return _CODE_INDENT if number in (None, "1") else 0
