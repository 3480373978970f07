"""From a journal decision to one that the team shares."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.authoring import decision_files, proposals
from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook, wording
from neuro_decisions.model.decision import Decision, Link, cite, title_of
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.journal import ABANDONED, PROMOTED, Entry
from neuro_decisions.status import lookup
from neuro_decisions.status.file_ids import todays_ids


class Promotion(NamedTuple):
    entry: Entry
    above: list[Entry]  # its ancestors, the nearest first
    below: list[Entry]
    rejected: list[str]
    subjects: Sequence[str]
    links: list[Link]

    @property
    def trailers(self) -> str:
        return wording.trailers(self.entry, self.rejected, self.subjects, self.links)

    def to_json(self, written: Decision | None = None) -> dict[str, object]:
        """`id` is the one that the decision has, or will have once the trailers are committed."""
        return {
            "id": written.id if written else decision_id(wording.rationale(self.entry)),
            "entry": self.entry.id,
            "trailers": None if written else self.trailers,
            "decision": written.to_json() if written else None,
        }


def prepare(
    ws: Workspace, reference: str, *, subjects: Sequence[str] = (), supersedes: Sequence[str] = ()
) -> Promotion:
    """Gathers what the journal says of a decision. Changes nothing."""
    entry = logbook.get(ws, reference)
    if entry.node_type != "decision":
        raise DecisionsError(
            f"only a decision can be promoted, and {entry.id} is the {entry.node_type} "
            f'"{entry.title}"; `neuro-decisions log --type decision` lists them'
        )
    if entry.status == ABANDONED:
        raise DecisionsError(
            f"{entry.id} was abandoned; if it holds after all, first run: "
            f"neuro-decisions log reopen {entry.id}"
        )
    outline = wording.EntryTree(logbook.read(ws))
    above = list(outline.ancestors(entry))
    replaced = list(dict.fromkeys(lookup.resolve(ws, other) for other in supersedes))
    parent = [entry, *above][-1].parent_id
    origin = parent and todays_ids(ws, [parent])[parent]
    # Hanging from a decision does not say that it replaces it: only `supersedes` retires one.
    related = lookup.load(ws, [origin]) if origin and origin not in replaced else []
    rejected = [wording.alternative(e) for e in outline.turned_down(entry)]
    if not entry.description:
        ws.warn(f"{entry.id} has no description; add the reason before you share this")
    return Promotion(
        entry,
        above,
        outline.children(entry.id),
        list(dict.fromkeys(rejected)),
        subjects,
        [*(Link("supersedes", d) for d in replaced), *(Link("relates_to", d.id) for d in related)],
    )


def _paragraphs(entries: Sequence[Entry], *node_types: str) -> str:
    return "\n\n".join(
        wording.with_reason(entry.title, entry.description)
        for entry in entries
        if entry.node_type in node_types and entry.status != ABANDONED
    )


def to_file(
    ws: Workspace, prepared: Promotion, *, areas: Sequence[str] = (), force: bool = False
) -> str:
    """Writes it as a PROPOSED decision file, and returns its id."""
    entry = prepared.entry
    if not force:
        replaced = [link.to for link in prepared.links if link.type == "supersedes"]
        if entry.promoted_to:
            raise DecisionsError(
                f"{entry.id} has already become {entry.promoted_to}; --force writes it again"
            )
        if same := proposals.repeated(ws, entry.title, entry.description, replaced):
            raise DecisionsError(
                f'this nearly repeats {same.id}, "{title_of(same)}" '
                f"({cite(same.commit, same.path)}).\n"
                f"Pass --supersedes {same.id} to replace it, or --force to keep both."
            )
    draft = decision_files.Draft(
        entry.title,
        context=_paragraphs(prepared.above[::-1], "goal", "observation", "revisit"),
        decision=entry.description,
        consequences=_paragraphs(prepared.below, "outcome"),
        alternatives=prepared.rejected,
        areas=areas,
        subjects=prepared.subjects,
        status="proposed",
        links=prepared.links,
    )
    written = decision_files.add(ws, draft, force=True)
    try:
        logbook.record(ws, entry.id, PROMOTED, written.id)
    except (OSError, StoreError) as error:  # a sandbox may open the working tree and shut .git
        ws.warn(f"the file is written, but the journal does not know it: {error}")
    return written.id
