"""The templates, and the only ways in which a repository's text becomes HTML."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from neuro_decisions.adr.read.statuses import WORD
from neuro_decisions.dashboard import drawing
from neuro_decisions.dashboard.board import CONDITIONS, condition_of
from neuro_decisions.dashboard.detail import fingerprint
from neuro_decisions.dashboard.filters import CHOICES, searchable
from neuro_decisions.dashboard.places import files_of, places
from neuro_decisions.model.decision import DIRECT, INCIDENTAL, PARTIAL, Decision, title_of
from neuro_decisions.model.identity import QUALIFIED, qualified
from neuro_decisions.model.links import SUPERSEDED_BY
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.review.guard_states import all_hold, guard_states, place_of
from neuro_decisions.review.queue import UNGRADED, drift_of

# Nothing inline, and nothing from anywhere else.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)

_MARKDOWN = MarkdownIt("js-default")
_CODE = re.compile(r"`([^`]+)`")
_NAME = re.compile(
    rf"({QUALIFIED}|" r"\[\[[^\[\]\n]+\]\]|\bADR[-_ #]{0,2}[0-9]{1,6}\b|\b[0-9a-f]{12}\b)"
)
_SECTIONS = ("Context", "Decision", "Alternatives", "Consequences", "Notes", "More information")
_GRADES = {
    DIRECT: "A guard is broken, its subject was rewritten or removed, or many of its lines went.",
    PARTIAL: "A few of its lines changed, or lines were added among them. It probably still holds.",
    INCIDENTAL: "Its own code is intact. It moved, or the edits were to layout or other lines.",
    UNGRADED: "It has not been measured yet, or this clone lacks a version of one of its files.",
}

Linker = Callable[[str], str | None]  # from what a text names to that decision's page


def _inert(value: object) -> object:
    """Applied to whatever a template prints, before it is escaped."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value, keep="\t\n")
    return "" if value is None else value


def _linked(text: str, link: Linker | None) -> Markup:
    def piece(number: int, words: str) -> str:
        address = link(words) if link and number % 2 else None
        return Markup('<a href="%s">%s</a>') % (address, words.strip("[]")) if address else words

    return Markup().join(starmap(piece, enumerate(_NAME.split(text) if link else [text])))


def prose(text: str, link: Linker | None = None) -> Markup:
    """One line, with its backticked symbols as code."""
    pieces = enumerate(_CODE.split(printable(text)))
    return Markup().join(
        Markup("<code>%s</code>") % piece if n % 2 else _linked(piece, link) for n, piece in pieces
    )


def _make_safe(inline: Sequence[Token], link: Linker) -> None:
    in_link = False
    for token in inline:
        if token.type == "link_open":
            written = str(token.attrs["href"])
            on_the_web = written.lower().startswith(("https://", "http://"))
            address = link(written) or (written if on_the_web else None)
            token.attrs = {"href": address, "rel": "noreferrer"} if address else {}
        elif token.type == "image":  # it would tell its host who is reading
            token.type, token.content = "text", f"[image: {token.content or token.attrs['src']}]"
        elif token.type == "text" and not in_link:
            token.type, token.content = "html_inline", str(_linked(token.content, link))
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")


def sections(decision: Decision, link: Linker) -> Iterator[tuple[str, Markup]]:
    """A file's Markdown, with no HTML of its own, and links only to the web and to decisions."""
    texts = {
        key: printable(text.replace("\r\n", "\n"), keep="\t\n")
        for key, text in decision.details
        if decision.path and key in _SECTIONS
    }
    shared: dict[str, object] = {}  # one section may define the links of another
    for text in texts.values():
        if "]:" in text:
            _MARKDOWN.parse(text, shared)
    for key, text in texts.items():
        tokens = _MARKDOWN.parse(text, shared)
        for token in tokens:
            token.attrs.pop("style", None)
            if token.type.startswith("heading"):
                token.tag = "h3"
            _make_safe(token.children or (), link)
        if tokens:
            yield key, Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _as_typed(decision: Decision) -> str:
    """A file's status, where it says more than our word for it does: "Partly superseded"."""
    if not decision.path or any(link.type == SUPERSEDED_BY for link in decision.links):
        return ""  # its card names the successor
    typed = dict(decision.details).get("Status", "")
    return "" if WORD.fullmatch(re.sub(r"^[\W\d]+|[\W\d]+$", "", typed[:200])) else typed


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
    all_hold=all_hold,
    as_typed=_as_typed,
    boxed=_boxed,
    condition=condition_of,
    counted=counted,
    drift=drift_of,
    files_of=files_of,
    fingerprint=fingerprint,
    guard_states=guard_states,
    number="{:,}".format,
    place_of=place_of,
    places=places,
    prose=prose,
    searchable=searchable,
    sections=sections,
    shorten=shorten,
    stacked=_stacked,
    tally=_tally,
    title_of=title_of,
)
TEMPLATES.tests.update(qualified=qualified)
TEMPLATES.globals.update(
    BOX=(drawing.WIDTH, drawing.HEIGHT),
    CHOICES=CHOICES,
    CONDITIONS=CONDITIONS,
    GRADES=_GRADES,
    LABEL_LINE=drawing.LABEL_LINE,
    POLICY=POLICY,
)
