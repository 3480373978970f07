"""What a decision file's text cites, and how near that is to what it decides."""

import re
from typing import NamedTuple

from neuro_decisions.model.statements import Record


class Proposed(NamedTuple):
    value: str  # a glob, or a name
    because: str


class Citation(NamedTuple):
    text: str
    decisive: bool  # it stands in the title or in the decision, and not only around them
    times: int

    @property
    def where(self) -> str:
        return "its decision names it" if self.decisive else "its text names it"


def _times(cited: str, text: str) -> int:
    """A link is written from the file's own folder, so a path goes by its last part."""
    last = cited.rstrip("/*").rpartition("/")[2] or cited
    return len(re.findall(rf"(?<![\w-]){re.escape(last)}(?![\w-])", text))


def citations(record: Record) -> list[Citation]:
    """The decisive first, then the most repeated."""
    sections = dict(record.details)
    decided = f"{record.rationale}\n{sections.get('Decision', '')}"
    whole = "\n".join(sections.values())
    found = [Citation(c, bool(_times(c, decided)), _times(c, whole)) for c in record.cited]
    return sorted(found, key=lambda citation: (not citation.decisive, -citation.times))
