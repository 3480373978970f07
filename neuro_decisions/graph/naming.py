"""The decisions that a message, a description or a ticket states or names."""

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import citations
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.status.file_ids import ever_named
from neuro_decisions.trailers.message import LONGEST_MESSAGE, read_sections
from neuro_decisions.trailers.squashes import split_sections


def decisions_in(ws: Workspace, text: str) -> set[str]:
    """By a trailer or in prose. A template's comments and fenced examples name nothing."""
    sections = split_sections(f"title\n\n{text[-LONGEST_MESSAGE:]}")
    read = read_sections(sections)
    shown = "\n".join(line for section in sections for line in (section.title, *section.lines))
    names = {*citations.decisions(shown), *(bare_reference(r.target) for r in read.references)}
    return {record.id for record in read.records}.union(*(ever_named(ws, name) for name in names))
