"""A start on the trailers for what is staged."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.authoring.changed_names import changed_names, written_paths
from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import config, unlanded
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.guard_offers import Offer, offers
from neuro_decisions.model.decision import DIRECT, IN_FORCE, PARTIAL, Decision, title_of
from neuro_decisions.model.statements import MENTIONED
from neuro_decisions.model.text import printable
from neuro_decisions.recall.features import SharedName
from neuro_decisions.recall.signals.by_name import name_signals
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending
from neuro_decisions.status import lookup
from neuro_decisions.trailers.drafts import comment_mark

MOST_SUBJECTS = 5
_MOST_DECISIONS = 5
_MOST_OTHERS = 15


class Replaceable(NamedTuple):
    """A decision in force that the staged change may replace."""

    decision: Decision
    because: str


class TrailerDraft(NamedTuple):
    subjects: Sequence[str] = ()
    other_subjects: Sequence[str] = ()  # changed too, and less likely to be the point
    may_supersede: Sequence[Replaceable] = ()
    comment: str = "#"  # what starts a line that git will drop
    guards: Sequence[Offer] = ()

    def text(self) -> str:
        """Committed as it stands, it records nothing and retires nothing."""
        lines = ["Decision: "]
        if self.subjects:
            lines.append(f"Subjects: {_listed(self.subjects)}")
        notes = ["After Decision:, say what you chose and why: X, not Y, because Z."]
        if self.other_subjects:
            notes.append(f"Also changed: {_listed(self.other_subjects[:_MOST_OTHERS])}")
        for offer in self.guards:
            notes += ["", f"Uncomment this to have it checked from now on ({offer.because}):"]
            notes.append(offer.line)
        if self.may_supersede:
            notes += [
                "",
                "Uncomment each that this replaces; Reaffirms: says that one still holds.",
            ]
        for decision, because in self.may_supersede:
            notes += ["", f'"{title_of(decision)}" ({because})', f"Supersedes: {decision.id}"]
        lines += (f"{self.comment} {note}".rstrip() for note in notes)
        return "\n".join(map(printable, lines))

    def to_json(self) -> dict[str, object]:
        return {
            "trailers": self.text(),
            "subjects": list(self.subjects),
            "other_subjects": list(self.other_subjects),
            "may_supersede": [d.to_json() | {"because": why} for d, why in self.may_supersede],
            "guards": [offer.to_json() for offer in self.guards],
        }


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _candidates(ws: Workspace, names: Sequence[str]) -> list[Replaceable]:
    """Those that the change rewrites, those about the same names, then those that it only nicks."""
    touches = check(ws, Pending(ws.repo, None, staged=True))
    because = {t.decision.id: t.change.evidence for t in touches if t.change.drift == DIRECT}
    for signal in name_signals(ws, " ".join(names), as_code=True):
        if isinstance(signal.feature, SharedName) and signal.feature.kind <= MENTIONED:
            because.setdefault(signal.decision, signal.because)
    for touch in touches:
        if touch.change.drift == PARTIAL:
            because.setdefault(touch.decision.id, touch.change.evidence)
    holding = [decision for decision in lookup.load(ws, because) if decision.status in IN_FORCE]
    return [Replaceable(d, because[d.id]) for d in grade(ws, holding[:_MOST_DECISIONS])]


def suggest(ws: Workspace) -> TrailerDraft | None:
    """None when nothing is staged."""
    if ws.repo.root is None:
        raise DecisionsError("a bare repository has nothing staged; run this in a checkout")
    if not (changes := unlanded.staged_changes(ws.repo, ws.repo.head)):
        return None
    names = changed_names(ws, changes)
    subjects = names or [path for path in written_paths(ws, changes) if "`" not in path]
    return TrailerDraft(
        subjects[:MOST_SUBJECTS],
        subjects[MOST_SUBJECTS:],
        _candidates(ws, names),
        comment_mark(config.comment_setting(ws.repo)),
        offers(ws, changes),
    )
