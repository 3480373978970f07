"""The blocks of AsciiDoc that a record is made of. No include is followed, no condition tested."""

import re
from collections import deque

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.formats import pieces
from neuro_decisions.adr.formats.asciidoc_inline import inline, with_values
from neuro_decisions.adr.limits import LARGEST, Unreadable
from neuro_decisions.adr.markdown import fenced

_MOST_COLUMNS = 50
_MOST_CELLS = 5_000  # of one table; the rest are left out
_ATTRIBUTE = re.compile(r":(!?[\w-]+!?):(?: +(.*))?")
_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*?)(?: [=#]+)?")
_UNDERLINES = "=-~^+"
_VERBATIM = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```")
_UNSEEN = re.compile(
    r"//.*|(?:include|ifn?def|ifeval|endif|toc)::.*\]|={4,}|\*{4,}|_{4,}|--|'''|<<<|\+"
)
_SETTINGS = re.compile(r"\[(?:[^\[\]]*|\[[^\[\]]*\])\]")
_ITEM = re.compile(r"\s*(\*{1,5}|-|\.{1,5}|\d+\.)\s+(\S.*)")
_TERM = re.compile(r"\s*([^\s`:](?:[^`]|`[^`]*`){0,200}?)(?:::{1,3}|;;)(?:\s+(.*))?")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<^>]{0,8}[adehlms]?)?(?<!\\)\|")
_AUTHORS = re.compile(r"(?:[^\W\d][\w.'-]*+ ?){1,4}(?:<[^<>]*>)?")
_FIELDS = {"revdate": "date", "doctitle": "title"}


def _columns(settings: str, first_line: str) -> int:
    stated = re.search(r"""cols=(?:["']([^"']*)|(\d{1,3}\*?))""", settings)
    if not stated:
        return max(len(_CELL.findall(first_line)), 1)
    specs = re.split("[,;]", stated[1] or stated[2] or "")
    # `3*` is three columns, and so is a `3` that stands alone.
    repeats = [re.match(r"\s*(\d{1,3})\*", spec if specs[1:] else f"{spec}*") for spec in specs]
    return min(max(sum(int(n[1]) if n else 1 for n in repeats), 1), _MOST_COLUMNS)


class _Conversion:
    def __init__(self, text: str) -> None:
        self._lines = deque(line.rstrip() for line in text.split("\n"))
        self._attributes: dict[str, str] = {}
        self._fields: list[str] = []  # of the header's attributes
        self._written: list[str] = []
        self._settings = ""  # of the block that comes next
        self._size = 0
        self._headings = 0
        self._term_opened = False
        self._bullets: list[str] = []  # of the lists that are open, the outermost first

    def _inline(self, text: str) -> str:
        markdown = inline(text, self._attributes)
        self._size += len(markdown)
        if self._size > LARGEST:
            raise Unreadable(f"its attributes make it over {LARGEST:,} characters; use fewer")
        return markdown

    def _until(self, closing: str) -> list[str]:
        taken = []
        while self._lines and (line := self._lines.popleft()) != closing:
            taken.append(line)
        return taken

    def _block(self, markdown: str) -> None:
        self._written += ["", markdown, ""]
        self._bullets = []

    def _attribute(self, name: str, value: str) -> None:
        while value.endswith(" \\") and self._lines and len(value) < 2000:
            value = value[:-1] + self._lines.popleft().strip()
        self._attributes[name] = with_values(value, self._attributes)
        label = _FIELDS.get(name, re.sub("^(?:page|adr)-", "", name))
        if value and self._headings < 2 and key_of(label) and not pieces.is_section(label):
            self._fields.append(pieces.labelled(label, self._inline(value)))

    def _heading(self, level: int, title: str) -> None:
        self._block(pieces.heading(level, self._inline(title)))
        self._headings += 1
        if level == 1 and self._lines and _AUTHORS.fullmatch(self._lines[0].partition(";")[0]):
            names = re.sub(" *<[^<>]*>", "", self._lines.popleft()).replace(";", ",")
            self._fields.append(pieces.labelled("author", names))
            if self._lines and re.match(r"v?\d", self._lines[0]):
                self._fields.append(pieces.labelled("date", self._lines.popleft()))

    def _table(self, lines: list[str]) -> None:
        text = "\n".join(line for line in lines if not line.startswith("//")).strip()
        width = _columns(self._settings, text.partition("\n")[0])
        written = _CELL.split(text)[1 : _MOST_CELLS + 1]
        cells = [self._inline(cell).replace("\\|", "|") for cell in written]
        rows = [cells[at : at + width] for at in range(0, len(cells), width)]
        self._block(pieces.table(rows))

    def _item(self, bullet: str, text: str) -> None:
        bullet = "." if bullet[0].isdigit() else bullet
        depth = self._bullets.index(bullet) if bullet in self._bullets else len(self._bullets)
        self._bullets[depth:] = [bullet]
        marker = "1." if bullet[0] == "." else "-"
        self._written.append(f"{'   ' * depth}{marker} {self._inline(text)}")

    def _term(self, term: str, text: str) -> None:
        term = self._inline(term)
        # Once one term has opened a section, a field that follows must close it.
        is_field = key_of(term) and (self._term_opened or not text)
        if self._headings < 2 and (pieces.is_section(term) or is_field):
            self._term_opened = True
            self._block(pieces.heading(6, term))
            self._written.append(pieces.prose(self._inline(text)))
            return
        while not text and self._lines and not self._lines[0]:
            self._lines.popleft()
        self._written.append(pieces.labelled(term, self._inline(text)))
        self._bullets = ["::"]

    def _is_underlined(self, line: str) -> bool:
        below = self._lines[0] if self._lines else ""
        is_rule = len(set(below)) == 1 and below[0] in _UNDERLINES and len(below) > 2
        return is_rule and line[0].isalnum() and abs(len(line) - len(below)) <= 1

    def _line(self, line: str) -> None:
        opens = not (self._written and self._written[-1])
        if attribute := _ATTRIBUTE.fullmatch(line):
            self._attribute(attribute[1], attribute[2] or "")
        elif heading := _HEADING.fullmatch(line):
            self._heading(len(heading[1]), heading[2])
        elif _VERBATIM.fullmatch(line) or line.startswith("```"):
            text = "\n".join(self._until("```" if line[0] == "`" else line))
            self._block("" if line[0] in "/+" else fenced(text))
        elif re.fullmatch(r"\|={3,}", line):
            self._table(self._until(line))
        elif _UNSEEN.fullmatch(line):
            self._written += [] if line[0].isalpha() or line[0] in "/+" else [""]
        elif item := _ITEM.fullmatch(line):
            self._item(*item.groups())
        elif opens and re.match(r"\.[^\s.]", line):  # a block's title
            self._block(f"**{self._inline(line[1:])}**")
        elif term := _TERM.fullmatch(line[:2000]):
            self._term(term[1], term[2] or "")
        elif opens and self._is_underlined(line):
            self._heading(_UNDERLINES.index(self._lines.popleft()[0]) + 1, line)
        elif opens and (line[0].isspace() or re.match(r"\[(?:source|listing|,)", self._settings)):
            self._block(fenced("\n".join([line, *self._until("")])))
        else:
            self._bullets = [] if opens else self._bullets
            self._written.append(pieces.prose(self._inline(line.strip())))

    def markdown(self) -> str:
        while self._lines:
            line = self._lines.popleft()
            if not line:
                self._written.append("")
            elif _SETTINGS.fullmatch(line):
                self._settings += line
            else:
                self._line(line)
                self._settings = self._settings if line.startswith(".") else ""
        text = "\n".join([*self._fields, "", *self._written])
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def as_markdown(text: str) -> str:
    return _Conversion(text).markdown()
