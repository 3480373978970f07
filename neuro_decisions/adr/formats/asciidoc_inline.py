"""The marks within a line of AsciiDoc: code, links, bold, and the values of attributes."""

import re
from collections.abc import Mapping

from neuro_decisions.adr.formats import pieces

_LONGEST_VALUE = 300
_ATTRIBUTE = re.compile(r"(?<!\\)\{([\w-]{1,60})\}")
_BUILT_IN = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+", "vbar": "|", "asterisk": "*"}
_MARK = re.compile(
    r"`\+{1,3}(?P<literal>.{1,400}?)\+{1,3}`|(?P<ticks>``?)(?P<code>[^`]{1,400})(?P=ticks)"
    r"|(?<![\w:/])(?P<macro>link:|xref:|image::?|(?=https?://))"
    r"(?P<target>[^\s\[\]]{1,500}+)\[(?P<label>[^\[\]]{0,500}+)\]"
    r"|<<(?P<anchor>[^<>,]{1,300}+)(?:, *(?P<title>[^<>]{0,300}+))?>>"
    r"|\[(?P<role>[.\w -]{1,60})\](?P<mark>##?|\*)(?P<marked>[^#*]{1,500}+)(?P=mark)"
    r"|(?<![^\s(])\*(?P<bold>[^\s*/.][^*]{0,500}+)(?<![\s/])\*(?![\w*/]|\.\w)"
    r"|\[\[[\w:.-]{1,100}(?:,[^\[\]]{0,100})?\]\]|footnote:\w*\[[^\[\]]{0,500}+\]| \+$"
)


def with_values(text: str, attributes: Mapping[str, str]) -> str:
    def value(name: re.Match[str]) -> str:
        return attributes.get(name[1], _BUILT_IN.get(name[1], name[0]))[:_LONGEST_VALUE]

    return _ATTRIBUTE.sub(value, text, count=20)


def _cross_reference(label: str, target: str) -> str:
    """`0002-b.adoc#why`, `0002-b#`, Antora's `module:0002-b.adoc`, or a place in this document."""
    page, has_place, _ = target.rpartition(":")[2].partition("#")
    if has_place and page and not page.endswith(".adoc"):
        page += ".adoc"
    is_record = page.endswith(".adoc") or re.match(r"(?i)adr[-_]?\d|0\d\d", page)
    return pieces.link(label or page, page if is_record else f"#{page}")


def _rewritten(mark: re.Match[str]) -> str:
    if code := mark["literal"] or mark["code"]:
        return pieces.code(code)
    if mark["anchor"] or mark["macro"] == "xref:":
        return _cross_reference(mark["title"] or mark["label"], mark["anchor"] or mark["target"])
    if mark["target"]:
        label = re.sub(r",\s*\w+=.*|\^$", "", mark["label"]).strip('"')
        link = pieces.link(label, mark["target"].strip("+"))
        return f"!{link}" if mark["macro"].startswith("image") else link
    if mark["marked"]:
        return f"~~{mark['marked']}~~" if "line-through" in mark["role"] else mark["marked"]
    return f"**{_MARK.sub(_rewritten, mark['bold'])}**" if mark["bold"] else ""


def inline(text: str, attributes: Mapping[str, str]) -> str:
    return _MARK.sub(_rewritten, with_values(text, attributes))
