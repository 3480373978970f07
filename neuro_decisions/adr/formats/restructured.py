"""reStructuredText, parsed by docutils with all that reaches beyond the text turned off."""

import re
from textwrap import indent

from docutils import frontend, nodes, utils
from docutils.parsers import rst

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.formats import pieces
from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.adr.markdown import fenced

# docutils takes time by the square of a word's length, a paragraph's marks and a list's depth.
LONGEST = 200_000
MOST_LINES = 4_000
LONGEST_PARAGRAPH = 10_000
MOST_MARKS = 5_000
MOST_CELLS = 20_000
DEEPEST = 40

_MOST_TERMS = 20
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "syntax_highlight": "none",
    "line_length_limit": LONGEST,
}
# These would change how docutils reads every later file.
_DEFINES_A_ROLE = re.compile(r"(?i)(\.\. +(?:default-)?role) ?::")
_LONG_WORD = re.compile(r"(?<!\S)(?![-=+#*~^]++\s)(\S{190})\S+(\S{10})")
_ROLE = re.compile(r":([\w:+.-]+):`(.+)`", re.DOTALL)
_TITLED = re.compile(r"(.*?)\s*<([^<>]+)>", re.DOTALL)
_UNDERLINED = re.compile(r"(?:[^\w\s]{3,}\n)?(.+)\n([^\w\s])\2{2,}")
_NOT_CODE = ("term", "abbr", "guilabel", "menuselection", "dfn", "kbd", "issue", "pr", "user")
_UNSEEN = (nodes.comment, nodes.substitution_definition, nodes.target, nodes.raw, nodes.pending)


def _most_columns(text: str) -> int:
    borders = re.findall(r"(?m)^ *+[+=][-+= ]*+$", text)
    return max((len(re.findall("[-=]+", border)) for border in borders), default=0)


def _refuse_the_costly(text: str) -> None:
    paragraphs = re.split(r"\n\s*\n", text)
    cause = None
    if len(text) > LONGEST or text.count("\n") > MOST_LINES:
        cause = f"{LONGEST:,} characters or {MOST_LINES:,} lines"
    elif any(len(" ".join(re.sub("[-=]", "", p).split())) > LONGEST_PARAGRAPH for p in paragraphs):
        cause = f"{LONGEST_PARAGRAPH:,} characters with no blank line"
    elif len(re.findall(r"(?<![\w*`])[*`|]+[^\s*`|]|_(?!\w)", text)) > MOST_MARKS:
        cause = f"{MOST_MARKS:,} pieces of inline markup"
    elif len(set(re.findall(r"(?m)^ *(?=\S)", text))) > DEEPEST:
        cause = f"{DEEPEST} depths of indentation"
    elif _most_columns(text) * text.count("\n") > MOST_CELLS:
        cause = f"{MOST_CELLS:,} cells, counting its lines by its widest table"
    if cause:
        raise Unreadable(f"it is reStructuredText of over {cause}; move the bulk to another file")


def _role(written: str) -> str:
    """One of Sphinx's, which docutils does not know."""
    role = _ROLE.fullmatch(written)
    if not role:
        return written
    titled = _TITLED.fullmatch(role[2])
    label, target = titled.groups() if titled else (role[2], role[2])
    if role[1] == "doc":
        return pieces.link(label, target if target.endswith(".rst") else f"{target}.rst")
    if role[1] in ("ref", "any", "download"):
        return pieces.link(label, target)
    return label if role[1] in _NOT_CODE else pieces.code(target.lstrip("~!"))


def _opens_a_section(terms: nodes.Element) -> bool:
    """Where one term of a list does, each of its fields must, or it would lie in that section."""
    entries = (entry for entry in terms.children[:_MOST_TERMS] if isinstance(entry, nodes.Element))
    return any(pieces.is_section(entry.children[0].astext()) for entry in entries)


class _Rendering:
    def __init__(self, document: nodes.document) -> None:
        self._document = document
        targets = document.findall(nodes.target)
        self._addresses = {
            name: target["refuri"]
            for target in targets
            if "refuri" in target
            for name in (*target["names"], *target["dupnames"])
        }

    def _inline(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return node.astext()
        if isinstance(node, nodes.literal | nodes.title_reference):
            return pieces.code(node.astext())
        if isinstance(node, nodes.problematic):
            return _role(node.rawsource)
        if isinstance(node, nodes.substitution_reference):
            meant = self._document.substitution_defs.get(node["refname"])
            return meant.astext()[:200] if meant else node.rawsource
        if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            return ""
        text = "".join(map(self._inline, node.children))
        if isinstance(node, nodes.reference):
            name = node.get("refname", "")
            target = node.get("refuri") or self._addresses.get(name)
            if target:
                return target if target == text else pieces.link(text, target)
        mark = {"strong": "**", "emphasis": "*"}.get(str(node.tagname), "")
        return f"{mark}{text}{mark}"

    def blocks(self, children: list[nodes.Node], level: int) -> str:
        found = (
            self._block(child, level) for child in children if isinstance(child, nodes.Element)
        )
        return "\n\n".join(filter(None, found))

    def _block(self, node: nodes.Element, level: int) -> str:
        if isinstance(node, _UNSEEN):
            return ""
        if isinstance(node, nodes.section):
            title, *body = node.children
            heading = pieces.heading(level + 1, self._inline(title))
            return f"{heading}\n\n{self.blocks(body, level + 1)}"
        if isinstance(node, nodes.literal_block | nodes.doctest_block | nodes.math_block):
            return fenced(node.astext())
        if isinstance(node, nodes.system_message):
            return self._unparsed(node, level)
        if isinstance(node, nodes.rubric):
            return pieces.heading(level + 1, self._inline(node))
        if isinstance(node, nodes.image):
            return "!" + pieces.link(node.get("alt", "image"), node["uri"])
        if isinstance(node, nodes.field | nodes.definition_list_item):
            term, text = self._inline(node.children[0]), self.blocks(node.children[-1:], level + 1)
            if level < 2 and key_of(term) and _opens_a_section(node.parent):
                return f"{pieces.heading(2, term)}\n\n{text}"
            return pieces.labelled(term.rstrip(":"), text)
        if isinstance(node, nodes.tgroup):
            parts = (part for part in node.children if isinstance(part, nodes.thead | nodes.tbody))
            rows = (row for part in parts for row in part.children)
            return pieces.table([[self.blocks([c], level) for c in row.children] for row in rows])
        if isinstance(node, nodes.TextElement):
            return pieces.prose(self._inline(node))
        text = self.blocks(node.children, level)
        if isinstance(node, nodes.list_item):
            return pieces.item(
                text, "1." if isinstance(node.parent, nodes.enumerated_list) else "-"
            )
        return indent(text, "> ", lambda _: True) if isinstance(node, nodes.Admonition) else text

    def _unparsed(self, message: nodes.Element, level: int) -> str:
        """What docutils gave up on: a directive of Sphinx's, or a title out of its order."""
        source = next(iter(message.findall(nodes.literal_block)), None)
        if source is None or message["level"] < 3:
            return ""
        title = _UNDERLINED.fullmatch(source.astext())
        return pieces.heading(max(level, 2), title[1]) if title else fenced(source.astext())


def as_markdown(text: str) -> str:
    """Raises Unreadable."""
    text = _LONG_WORD.sub(r"\1\2", text)  # an address or some encoded data loses its middle
    _refuse_the_costly(text)
    settings = frontend.get_default_settings(rst.Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("", settings)
    try:
        rst.Parser().parse(_DEFINES_A_ROLE.sub(r"\1 ", text), document)
        body = _Rendering(document).blocks(document.children, 0)
    except (RecursionError, AssertionError, LookupError, ValueError, AttributeError, TypeError):
        raise Unreadable("docutils fails on it; look for deep nesting or a broken table") from None
    # Other records name this one by the label above its title.
    label = re.match(r"\s*\.\. _`?([^\n:`]+)`?:\s*\n\n", text)
    return f"Id: {label[1]}\n\n{body}\n" if label else f"{body}\n"
