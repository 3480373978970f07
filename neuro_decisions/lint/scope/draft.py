"""Choosing among the proposals, and the command that would state them."""

import shlex
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.scope import areas
from neuro_decisions.lint.scope.commits import NAMES, work_on
from neuro_decisions.lint.scope.subjects import defined
from neuro_decisions.lint.scope.text import Proposed, citations
from neuro_decisions.lint.suggest import MOST_SUBJECTS
from neuro_decisions.model.decision import Decision, cite
from neuro_decisions.model.globs import matches
from neuro_decisions.model.statements import Record
from neuro_decisions.status import lookup
from neuro_decisions.store.index.records import read_records

_MOST_AREAS = 6


class ScopeDraft(NamedTuple):
    decision: Decision
    stated: Sequence[str]  # the subjects that its file has already
    areas: Sequence[Proposed]
    subjects: Sequence[Proposed]

    def command(self) -> str | None:
        """An option of `edit` replaces its whole field, so what is there is given again."""
        words = ["neuro-decisions", "edit", self.decision.id]
        for option, kept, new in (
            ("--area", self.decision.areas, self.areas),
            ("--subject", self.stated, self.subjects),
        ):
            for value in (*kept, *(proposal.value for proposal in new)) if new else ():
                words += [option, value]
        is_safe = all(map(str.isprintable, words))
        return shlex.join(words) if is_safe and (self.areas or self.subjects) else None

    def to_json(self) -> dict[str, object]:
        return {
            "decision": self.decision.to_json(),
            "areas": [{"glob": glob, "because": why} for glob, why in self.areas],
            "subjects": [{"name": name, "because": why} for name, why in self.subjects],
            "command": self.command(),
        }


def _widest(proposals: Iterable[Proposed], stated: Sequence[str]) -> list[Proposed]:
    """Each once, with its first reason, unless it is inside another or inside a stated area."""
    first: dict[str, Proposed] = {}
    for proposal in proposals:
        if proposal.value.isprintable() and proposal.value not in stated:
            first.setdefault(proposal.value, proposal)
    globs = (*stated, *first)
    return [
        p for area, p in first.items() if not any(g != area and matches(g, area) for g in globs)
    ]


def _proposed(ws: Workspace, record: Record) -> tuple[list[Proposed], list[Proposed]]:
    cited, layout = citations(record), areas.Layout(ws, record)
    new = (each for each in defined(ws, cited, layout.files) if each[0] not in record.stated)
    names = list(islice(new, MOST_SUBJECTS))
    subjects = [
        Proposed(name, f"{citation.where}, and {homes[0]} defines it")
        for name, citation, homes in names
    ]
    if declared := list(areas.declared(ws, record)):  # its author has said
        return _widest(declared, record.areas), subjects
    found = [
        *areas.in_text(layout, cited),
        *(Proposed(path, f"it defines `{name}`") for name, _, homes in names for path in homes),
    ]
    work = [each for each in work_on(ws, record) if each.how != NAMES or not found]
    found += areas.in_commits(layout, work)
    found = found or list(areas.in_title(layout, dict(record.details).get("Title", "")))
    return _widest(found, record.areas)[:_MOST_AREAS], subjects


def suggest_scope(ws: Workspace, reference: str) -> ScopeDraft:
    decision = lookup.get(ws, reference)
    if decision.path is None:
        raise DecisionsError(
            f"{decision.id} is in the message of {cite(decision.commit, None)}, and watches what "
            "that commit changed; give the id of a decision file, such as ADR-7"
        )
    record = next(
        said for _, said in read_records(ws.index, [decision.id])[decision.id] if said.path
    )
    return ScopeDraft(decision, record.stated, *_proposed(ws, record))
