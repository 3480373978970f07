"""The decisions about the names in a text."""

import re
from collections.abc import Callable, Mapping, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import keys
from neuro_decisions.model.identity import bare_reference, without_qualified
from neuro_decisions.model.statements import DEFINED, MENTIONED, STATED, WORD
from neuro_decisions.recall.features import NamedOutright, SharedName, Signal
from neuro_decisions.store.index.key_rows import filed_under, keys_starting
from neuro_decisions.store.index.records import count_records, decisions_named

_BECAUSE = {
    STATED: "{} is one of its subjects",
    MENTIONED: "its rationale quotes {}",
    DEFINED: "its commit changed the definition of {}",
    WORD: "its text has the word {}",
}
# A word that was never called a subject means nothing once this many decisions use it.
_MOST_SHARING_A_WORD = 5
_OR_ONE_IN = 100


def _substrings(ws: Workspace, text: str) -> dict[str, str]:
    folded = keys.substring_form(text)
    return {key: key[1:] for key in keys_starting(ws.index, keys.SUBSTRING) if key[1:] in folded}


def name_signals(ws: Workspace, text: str, *, as_code: bool = False) -> list[Signal]:
    """With `as_code`, even an ordinary word is taken for a name."""
    wanted = keys.question_keys(text, as_code=as_code)
    if not text.isascii():
        wanted |= _substrings(ws, text)
    rows = filed_under(ws.index, wanted)
    return filed_signals(wanted, rows, lambda: count_records(ws.index), as_code=as_code)


def filed_signals(
    wanted: Mapping[str, str],
    rows: Sequence[tuple[str, int, str, int]],
    count: Callable[[], int],
    *,
    as_code: bool,
) -> list[Signal]:
    """`rows` are those of `filed_under`, and `count` gives how many records there are."""
    sharing: dict[str, set[str]] = {}
    for key, _, decision, _ in rows:
        sharing.setdefault(wanted[key], set()).add(decision)
    common = {term for term, found in sharing.items() if len(found) > _MOST_SHARING_A_WORD}
    if common:
        total = count()
        common = {term for term in common if len(sharing[term]) * _OR_ONE_IN > total}
    signals = []
    for key, kind, decision, level in rows:
        term = wanted[key]
        weak = kind == WORD or (kind == DEFINED and key[0] in "`.=")  # every `main`
        # Someone who asks about that one word wants them, however many they are.
        if not weak or term not in common or as_code:
            feature = SharedName(kind, len(sharing[term]), last_part=key[0] == ".")
            signals.append(Signal(decision, feature, term, _BECAUSE[kind].format(term), level))
    return signals


def id_signals(ws: Workspace, text: str) -> list[Signal]:
    """The decisions that a text names by a whole id, or as `ADR-7`."""
    signals = []
    for word in set(re.findall(r"\b(?:[0-9a-f]{12}|ADR[- ]?\d{1,9})\b", without_qualified(text))):
        named = decisions_named(ws.index, bare_reference(word))
        if len(named) == 1:
            signals.append(Signal(named[0], NamedOutright(), word, f"{word} is its name"))
    return signals
