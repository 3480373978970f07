"""The message of a commit that gives verdicts."""

import textwrap
from collections.abc import Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.marks import CODE, VERDICT
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS, TAKES_BACK
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.trailers.message import LONGEST_MESSAGE, read_message

_VERBS = {INVALIDATES: "Retract", REAFFIRMS: "Reaffirm", TAKES_BACK: "Undo a verdict on"}
_WIDTH = 72

Said = Sequence[tuple[Decision, Ruling]]


def heading(verb: str, decisions: Sequence[Decision]) -> str:
    """A subject line, and a quotation of each decision."""
    named = f"decision {decisions[0].id}"
    title = f"{verb} {named if len(decisions) == 1 else counted(len(decisions), 'decision')}"
    # A backslash-n in a quotation would be read as a line break, and what follows as a trailer.
    quoted = [f"> {shorten(printable(d.rationale), 200)}".replace("\\", " ") for d in decisions]
    return "\n".join((title, "", *quoted, ""))


def _trailer(decision: str, said: Ruling) -> str:
    start, words = f"{said.kind.capitalize().replace('_', '-')}: {decision}", said.text
    if len(read_message(f"Title\n\n{start} {words}").references) > 1:
        words = f"— {words}"  # it begins with a number or a hash, which is no further id
    line = f"{start} {words}".rstrip()
    if not said.marks:
        return line
    marks = f"[{CODE if said.kind == REAFFIRMS else VERDICT}: {said.marks}]"
    if len(line) + len(marks) < _WIDTH:
        return f"{line} {marks}"
    return "\n  ".join((line, *textwrap.wrap(marks, _WIDTH - 2, break_on_hyphens=False)))


def verdict_message(said: Said) -> str:
    """Refuses one that would not be read back as exactly these verdicts."""
    verb, *others = {_VERBS[event.kind] for _, event in said}
    decisions = list({decision.id: decision for decision, _ in said}.values())
    trailers = "".join(f"{_trailer(decision.id, event)}\n" for decision, event in said)
    message = f"{heading('Review' if others else verb, decisions)}\n{trailers}"
    if len(message) > LONGEST_MESSAGE:
        raise DecisionsError("that is more than one commit message can hold; name fewer decisions")
    read, meant = read_message(message), [(event.kind, decision.id) for decision, event in said]
    if read.records or read.reverts or [(r.type, r.target) for r in read.references] != meant:
        raise DecisionsError("that reason would be read as a further id or trailer; reword it")
    return message
