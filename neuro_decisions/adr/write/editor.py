"""Changing some fields of a decision file, in its own style, and no other byte."""

from collections.abc import Mapping, Sequence

from neuro_decisions.adr.file_kinds import other_format
from neuro_decisions.adr.limits import Unchangeable
from neuro_decisions.adr.markdown import heading_text
from neuro_decisions.adr.read.outline import without_number
from neuro_decisions.adr.write.field_values import Value, rewritten, set_field
from neuro_decisions.adr.write.new_file import SECTIONS, Snapshot, snapshot_section
from neuro_decisions.adr.write.revision import Revision
from neuro_decisions.adr.write.sections import section_level, set_section
from neuro_decisions.adr.write.status import set_status


def edit(
    path: str, raw: bytes, changes: Mapping[str, Value], snapshots: Sequence[Snapshot] = ()
) -> bytes:
    """`changes` is keyed by front matter name or section. An empty value clears a field."""
    if markup := other_format(path):
        raise Unchangeable(f"it is {markup}, and only Markdown can be written; change it by hand")
    revision = Revision(raw)
    for key, value in changes.items():
        if key == "title":
            _set_title(revision, str(value))
        elif key == "status":
            set_status(revision, path, str(value))
        elif key in SECTIONS:
            set_section(revision, path, key, value)
        else:
            set_field(revision, path, key, value)
    for snapshot in snapshots:
        section = snapshot_section(snapshot, section_level(revision))
        revision.insert_block(len(revision.text), section)
    return revision.encoded()


def _set_title(revision: Revision, title: str) -> None:
    changes = [(revision.found.title.value, heading_text(title))] if revision.found.title else []
    for field in revision.found.all("title"):
        numbering = field.text.removesuffix(without_number(field.text)[1])
        changes.append(rewritten(revision, field, numbering + title))
    if changes:
        revision.replace(*changes)
    else:
        revision.insert_block(revision.found.front_matter.end, f"# {heading_text(title)}")
