"""The Markdown parser, and plain text out of it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Inline parsing is the costly half, so it runs only on the few passages that are shown.
LONGEST_PASSAGE = 2_000

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200})\]:[ \t]*<?([^\s<>]+)", re.MULTILINE)


def blocks(text: str) -> list[Token]:
    return _BLOCKS.parse(text)


def link_definitions(text: str) -> dict[str, str]:
    """The targets of `[label]: target` lines. The parser's own rule for them is quadratic."""
    return {found[1].casefold(): found[2] for found in _DEFINITION.finditer(text)}


def is_definition(line: str) -> bool:
    return bool(_DEFINITION.match(line))


def plain(passage: str) -> str:
    """One line of text with no markup but backticks, which mark its subjects."""
    (inline,) = _INLINE.parseInline(passage[:LONGEST_PASSAGE])
    return " ".join("".join(_words(inline.children or [])).split())


def _words(tokens: list[Token]) -> Iterator[str]:
    struck = 0
    for token in tokens:
        struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if struck:
            continue
        if token.type == "code_inline":
            yield f"`{token.content}`"
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            yield " "
        elif token.type == "html_inline":
            # `List<T>` is prose, though Markdown takes it for a tag.
            yield token.content if re.fullmatch(r"<[A-Z]\w*>", token.content) else ""
        elif token.type.startswith("strong") and token.markup == "__":
            yield "__"  # far more often `__init__` than bold
        else:
            yield token.content


def escaped(line: str) -> str:
    """Markdown in which nothing but backticks is markup."""
    marks = r"(?<!`)(`[^`]+`)(?!`)|[\\`*_<\[\]~&|]|#$"
    return re.sub(marks, lambda found: found[1] or f"\\{found[0]}", line)


def heading_text(title: str) -> str:
    """What to write after `#`, for it to be read as `title`."""
    return (
        title if plain(title) == title and not re.search(r"<|\]\[| #+$", title) else escaped(title)
    )


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def contained(text: str, level: int) -> str:
    """`text`, made safe to stand under a heading of `level` without ending or hiding a section."""
    lines = re.split(r"\r\n?|\n", text.strip())
    tokens = blocks("\n".join([*lines, "", "# end"]))
    headings = [
        (token.map, int(token.tag[1]), tokens[at + 1].content)
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    if not headings or headings.pop()[0][0] <= len(lines):
        return fenced("\n".join(lines))  # a fence or a comment was left open
    deeper = level + 1 - min((depth for _, depth, _ in headings), default=6)
    if deeper > 0:
        for (first, after), depth, title in reversed(headings):
            lines[first:after] = [f"{'#' * min(depth + deeper, 6)} {' '.join(title.split())}"]
    return "\n".join(lines)


def opening(text: str) -> str:
    """The first paragraph, as plain text."""
    tokens = blocks(text)
    found = (tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "paragraph_open")
    return plain(next(found, ""))
