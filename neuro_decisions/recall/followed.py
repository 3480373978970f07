"""What a question, a prompt or a file brings of the repositories that this one follows.

Their paths mean nothing here, so they are found by their subjects and their words alone.
"""

import re
from collections.abc import Callable, Sequence

from neuro_decisions.following.catalogue import among_followed, load, meant
from neuro_decisions.graph.conflicts import conflicts_abroad, flags
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.identity import QUALIFIED, without_qualified
from neuro_decisions.model.keys import excerpt, is_coined
from neuro_decisions.model.statements import MENTIONED, STATED
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import SharedName, Signal
from neuro_decisions.recall.prompt import descriptions, is_prose
from neuro_decisions.recall.rendering import Match
from neuro_decisions.recall.selection import Recalled
from neuro_decisions.recall.signals.by_name import name_signals
from neuro_decisions.recall.signals.by_path import on_disk
from neuro_decisions.recall.signals.focus import FileAccess
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.mentions import unresolved

_MOST_NAMED = 200
_MOST_GUESSES, _MOST_ANSWERS = 1, 3  # by description: for an agent, and for a person
_MOST_FOR_A_FILE = 2  # for an agent
_MOST_FILES = 10


def _best(theirs: Workspace, signals: Sequence[Signal]) -> list[Match]:
    ranked = ranking.candidates(signals)[:_MOST_NAMED]
    found = load(theirs, (one.decision for one in ranked))
    listed = (Match(found[one.decision], one.because) for one in ranked if one.decision in found)
    return [match for match in listed if match.decision.status in IN_FORCE]


def _departures(ws: Workspace, decisions: Sequence[Decision]) -> dict[str, str]:
    """What this repository has said against each."""
    from neuro_decisions.graph.traversal import edges_abroad

    abroad = edges_abroad(ws)
    overriding = [edge for edge in abroad if edge.type == "overrides" and edge.source]
    holding = in_force(ws, {edge.source or "" for edge in overriding})
    said = {e.target: f"{e.source} overrides it here" for e in overriding if e.source in holding}
    return said | flags(conflicts_abroad(ws, abroad), decisions)


def _flagged(ws: Workspace, matches: list[Match]) -> list[Match]:
    if not (matches and any("#" in row[3] for row in unresolved(ws.index))):
        return matches
    said = _departures(ws, [match.decision for match in matches])
    return [match._replace(conflict=said.get(match.decision.reference, "")) for match in matches]


def about(ws: Workspace, question: str, *, by_person: bool) -> list[Match]:
    """What it names, or failing that what it describes."""
    whole = excerpt(question)
    text = without_qualified(whole)
    outright = meant(ws, re.findall(QUALIFIED, whole) if text != whole else ())
    as_code = by_person and len(text.split()) == 1 and "/" not in text

    def find(theirs: Workspace) -> list[Match]:
        if (named := _best(theirs, name_signals(theirs, text, as_code=as_code))) or outright:
            return named
        if not is_prose(text):
            return []
        if ws.settings.recall == "meaning":  # no vectors are kept of them
            theirs = theirs._replace(settings=ws.settings._replace(recall="words"))
        guesses = _best(theirs, descriptions(theirs, text, by_person=by_person))
        return [
            match._replace(decision=match.decision._replace(loose=True), brief=not by_person)
            for match in guesses[: _MOST_ANSWERS if by_person else _MOST_GUESSES]
        ]

    first = [Match(d, (f"{one} is its name",)) for one, d in outright.items()]
    rest: list[Match] = among_followed(ws, find, [])
    every = {match.decision.reference: match for match in (*first, *rest)}
    return _flagged(ws, [match for match in every.values() if match.decision.status in IN_FORCE])


def _in_code(ws: Workspace, code: str, counts: Callable[[int], bool]) -> list[Match]:
    """Code is full of plain words, so only a name that was coined for it counts."""

    def is_telling(signal: Signal) -> bool:
        named = signal.feature
        if not isinstance(named, SharedName) or named.last_part or not counts(named.kind):
            return False
        return "." in signal.term or is_coined(signal.term)

    def find(theirs: Workspace) -> list[Match]:
        return _best(theirs, [*filter(is_telling, name_signals(theirs, excerpt(code)))])

    return _flagged(ws, among_followed(ws, find, []))


def _part(ws: Workspace, path: str, lines: tuple[int, int] | None) -> str:
    text = on_disk(ws, path)
    return "\n".join(text.split("\n")[max(min(lines) - 1, 0) : max(lines)]) if lines else text


def in_file(ws: Workspace, path: str, lines: tuple[int, int] | None) -> list[Match]:
    return _in_code(ws, _part(ws, path, lines), lambda kind: kind <= MENTIONED)


def touched(ws: Workspace, touches: Sequence[FileAccess]) -> list[Match]:
    """A read brings a decision by its stated subjects, and an edit by any name that it has."""
    some = touches[:_MOST_FILES]
    if all(touch.is_read for touch in some):
        read = "\n".join(_part(ws, touch.path, touch.lines) for touch in some)
        found = _in_code(ws, read, lambda kind: kind == STATED)
    else:
        sides = [side for touch in some for edit in touch.edits for side in edit]
        edited = "\n".join([*sides, *(touch.written or "" for touch in some)])
        found = _in_code(ws, edited, lambda _: True)
    return [match._replace(brief=True) for match in found[:_MOST_FOR_A_FILE]]


def joined(own: Recalled, theirs: Sequence[Match], limit: int) -> Recalled:
    """What is named goes before what is described, and ours before theirs.

    Theirs keep up to half of the places, or a busy file would always crowd them out.
    """
    if not theirs:
        return own
    sure = [match for match in theirs if not match.decision.loose]
    ours = own.matches[: limit - min(len(sure), limit // 2)]
    matches = sorted([*ours, *theirs], key=lambda match: match.decision.loose)[:limit]
    return Recalled(matches, own.more + len(own.matches) + len(theirs) - len(matches))
