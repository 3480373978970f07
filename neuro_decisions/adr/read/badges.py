"""A status that is shown as a picture, and is spelt only in its address or its alt text."""

import html
import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, unquote

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import Field, Span
from neuro_decisions.adr.markdown import LONGEST_PASSAGE
from neuro_decisions.adr.read.statuses import opens_with_status, status_of

_IMAGE = re.compile(
    r"`[^`]*`|<!--.*?-->|~~[^~]*~~"  # matched only to be passed over
    r"|\[?!\[(?P<alt>[^\[\]]*)\](?:\(\s*+<?(?P<url>[^\s<>)]*+)[^)]*+\)|\[(?P<key>[^\[\]]*)\])?"
    r"|<img\s(?P<tag>[^<>]*)>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""\b(src|alt)\s*=\s*["']([^"']*)""")
_THE_RECORD = re.compile(r"(?:adr|decision)?[\W\d_]*", re.IGNORECASE)


def badges_in(text: str, span: Span, definitions: Mapping[str, str]) -> Iterator[Field]:
    for image in _IMAGE.finditer(text, span.start, min(span.end, span.start + LONGEST_PASSAGE)):
        attributes = dict(_ATTRIBUTE.findall(image["tag"] or ""))
        alt = image["alt"] or attributes.get("alt", "")
        known = definitions.get((image["key"] or alt).casefold(), "")
        drawn = _drawn(html.unescape(image["url"] or attributes.get("src") or known))
        label, message = drawn or alt.rpartition(":")[::2]
        if key_of(label) == "status":
            is_status = bool(status_of(message))
        else:  # "review: pending" is about something else
            is_status = bool(_THE_RECORD.fullmatch(label)) and opens_with_status(message)
        if is_status:
            yield Field("status", "badge", message.strip(), Span(*image.span()), span)


def _drawn(url: str) -> tuple[str, str] | None:
    """The label and the message in the address of a badge."""
    path, _, query = url.partition("?")
    options = dict(parse_qsl(query))
    if "message" in options:
        return options.get("label", ""), options["message"]
    found = re.search(r"/(?:badge|static)/(.+?)(?:\.svg|\.png)?$", path)
    if not found:
        return None
    # label/message/colour, or label-message-colour, where the label is optional and `--` is a dash
    drawn = found[1]
    parts = drawn.split("/")[:2] if "/" in drawn else re.split(r"(?<!-)-(?!-)", drawn)[:-1]
    if len(parts) == 1 and key_of(parts[0]) == "status":  # it has no colour
        parts = drawn.split("-", 1)
    words = ["", "", *(unquote(part).replace("--", "-").replace("_", " ") for part in parts)]
    return (options.get("label", words[-2]), words[-1]) if parts else None
