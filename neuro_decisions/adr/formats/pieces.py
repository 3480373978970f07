"""The pieces of Markdown that each format is put into."""

import re
from textwrap import indent

from neuro_decisions.adr.field_names import key_of

_SECTIONS = ("context", "decision", "alternatives", "options", "consequences")


def heading(level: int, title: str) -> str:
    return f"{'#' * min(level, 6)} {' '.join(title.split())}"


def prose(text: str) -> str:
    """No line of it opens a heading, a fence or raw HTML.

    The rest is not escaped, as a field's value is read as it stands: `src/**`.
    """
    return re.sub(r"(?m)^[ \t]*(#{1,6} |```|~~~|<|[=-]+$)", r"\\\1", text)


def code(text: str) -> str:
    text = " ".join(text.split())
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def link(label: str, target: str) -> str:
    label = re.sub(r"[\[\]]", "", label or target)
    return f"[{label}](<{target}>)" if re.search(r"[\s()]", target) else f"[{label}]({target})"


def item(text: str, bullet: str = "-") -> str:
    return bullet + indent(text, " " * (len(bullet) + 1))[len(bullet) :]


def is_section(term: str) -> bool:
    """Whether a list's term does the work of a heading, as `Decision::` may."""
    return key_of(term) in _SECTIONS


def labelled(term: str, text: str) -> str:
    """A term and what it stands for, as a field of the header or an option would be written."""
    return item(f"{term}:\n{text}" if text.startswith("- ") else f"{term}: {text}".rstrip())


def table(rows: list[list[str]]) -> str:
    width = max(map(len, rows), default=0)
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    if not width:
        return ""
    head = lines[0] + " |" * (width - len(rows[0]))
    return "\n".join([head, "|" + "---|" * width, *lines[1:]])
