"""Pieces of a report, each in two forms: plain for a pipe, and drawn by rich for a terminal.

No text is ever read as rich's markup, as most of it comes from the repository.
"""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from neuro_decisions.cli.printing.output import print_text
from neuro_decisions.model.text import printable

Row = tuple[str, Sequence[str]]

_MARKS = {"+": "bold green reverse", "-": "bold red reverse"}
_LONGEST_COLOURED = 50_000  # characters of one file's diff; a lexer may be slow on odd input


class Block(NamedTuple):
    plain: str
    draw: Callable[[], RenderableType]


def line(*pieces: str | tuple[str, str]) -> Block:
    """Each piece is some text, or some text and its style."""
    plain = "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces)
    return Block(plain, lambda: Text.assemble(*pieces))


BLANK = line("")


def indented(text: str, depth: int) -> Block:
    return Block(" " * depth + text, lambda: Padding.indent(Text(text), depth))


def grid(rows: Iterable[Sequence[Text]], *, depth: int = 0) -> RenderableType:
    listed = list(rows)
    drawn = Table.grid(padding=(0, 2))
    for _ in listed[0]:
        drawn.add_column(overflow="fold")
    for row in listed:
        drawn.add_row(*row)
    return Padding.indent(drawn, depth)


def table(rows: Iterable[Row]) -> list[Block]:
    """Each label once, beside the first of its lines; after a blank line, if there are any."""
    cells = [
        ("" if number else f"{printable(label)}:", printable(text, keep="\t"))
        for label, items in rows
        if any(items)
        for number, text in enumerate("\n".join(items).split("\n"))
    ]
    if not cells:
        return []
    width = max(len(label) for label, _ in cells)
    plain = "\n".join(f"{label.ljust(width)} {text}".rstrip() for label, text in cells)
    return [BLANK, Block(plain, lambda: grid((Text(a, "cyan"), Text(b)) for a, b in cells))]


def highlighted(path: str, lines: Iterable[str]) -> Iterable[Text]:
    """In the colours of a file's language."""
    code = "\n".join(lines)
    lexer = Syntax.guess_lexer(path) if len(code) <= _LONGEST_COLOURED else "text"
    return Syntax("", lexer, theme="ansi_dark").highlight(code).split(allow_blank=True)


def signed(sign: str, code: Text) -> Text:
    """The code has its language's colours, so the margin says what came and went."""
    return Text.assemble((sign, _MARKS.get(sign, "")), " ", code)


def _coloured(path: str, lines: Sequence[str]) -> RenderableType:
    body = lines[2:]
    coloured = highlighted(path, ("" if text[0] == "@" else text[1:] for text in body))
    drawn = [Text(text, "bold") for text in lines[:2]]
    for text, tokens in zip(body, coloured, strict=False):
        drawn.append(Text(text, "cyan") if text[0] == "@" else signed(text[0], tokens))
    return Group(*drawn)


def patch(path: str, lines: Sequence[str]) -> Block:
    """One file's unified diff."""
    return Block("\n".join(lines), lambda: _coloured(path, lines))


def rendered(blocks: Iterable[Block]) -> str:
    if not sys.stdout.isatty() or os.getenv("TERM") == "dumb":
        return "\n".join(block.plain for block in blocks)
    console = Console(force_terminal=True, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(Group(*(block.draw() for block in blocks)))
    return "\n".join(text.rstrip() for text in captured.get().split("\n")[:-1])


def print_blocks(blocks: Iterable[Block]) -> None:
    print_text(rendered(blocks))
