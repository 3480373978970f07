"""The templates, and the only ways in which a repository's text becomes HTML."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from neuro_decisions.dashboard import drawing
from neuro_decisions.dashboard.board import CONDITIONS, condition_of, drift_of
from neuro_decisions.dashboard.filters import CHOICES, searchable
from neuro_decisions.model.decision import title_of
from neuro_decisions.model.text import counted, printable, shorten

# Nothing inline, and nothing from anywhere else.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)

# An image would tell its host who is reading.
_MARKDOWN = MarkdownIt("js-default").disable("image")
_CODE = re.compile(r"`([^`]+)`")


def _inert(value: object) -> object:
    """Applied to whatever a template prints, before it is escaped."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value, keep="\t\n")
    return "" if value is None else value


def prose(text: str) -> Markup:
    """One line, with its backticked symbols as code."""
    pieces = enumerate(_CODE.split(printable(text)))
    return Markup().join(
        Markup("<code>%s</code>") % piece if n % 2 else piece for n, piece in pieces
    )


def markdown(text: str) -> Markup:
    """With no HTML of its own, and links only to the web."""
    tokens = _MARKDOWN.parse(printable(text.replace("\r\n", "\n"), keep="\t\n"))
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type.startswith("heading"):
            token.tag = "h3"
        for child in token.children or ():
            if child.type == "link_open":
                on_the_web = str(child.attrs["href"]).lower().startswith(("https://", "http://"))
                child.attrs = (
                    {"href": child.attrs["href"], "rel": "noreferrer"} if on_the_web else {}
                )
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _stacked(counts: Counter[str], whole: int) -> Iterator[tuple[str, float, float]]:
    """Each condition with its start and its length, in hundredths of `whole`."""
    start = 0
    for condition in CONDITIONS:
        if number := counts[condition]:
            yield condition, round(100 * start / whole, 2), round(100 * number / whole, 2)
            start += number


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[c]:,} {c}" for c in CONDITIONS if counts[c])


def _boxed(text: str) -> list[str]:
    return textwrap.wrap(text.replace("`", ""), 28, max_lines=2, placeholder="…")


TEMPLATES = Environment(
    loader=PackageLoader(__package__ or ""),
    autoescape=True,
    finalize=_inert,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    boxed=_boxed,
    condition=condition_of,
    counted=counted,
    drift=drift_of,
    markdown=markdown,
    number="{:,}".format,
    prose=prose,
    searchable=searchable,
    shorten=shorten,
    stacked=_stacked,
    tally=_tally,
    title_of=title_of,
)
TEMPLATES.globals.update(
    BOX=(drawing.WIDTH, drawing.HEIGHT), CHOICES=CHOICES, CONDITIONS=CONDITIONS, POLICY=POLICY
)
