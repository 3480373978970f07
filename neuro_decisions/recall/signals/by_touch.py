"""What each decision of a file has to do with the parts that a tool call reads or edits."""

from collections.abc import Collection, Iterator, Mapping

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.statements import DELIBERATE, STATED
from neuro_decisions.recall.bearing import has_word
from neuro_decisions.recall.features import (
    ADDED,
    BESIDE,
    CHANGED,
    ChangedFile,
    Cites,
    Edited,
    InArea,
    Read,
    SharedName,
    SharedWords,
    Signal,
    Touched,
)
from neuro_decisions.recall.signals import authorship
from neuro_decisions.recall.signals.focus import FileAccess, Focus, Part
from neuro_decisions.store.index.records import read_records

_MOST_WORDS = 60  # of each kind, in one part
_MOST_WORDS_IN_ALL = 400
_MOST_RECORDS_READ = 40  # the newest


def _present(ws: Workspace, ids: Collection[str], found: Focus) -> set[str]:
    """Those with a stated subject that the file spells out."""
    text = "\n".join(found.lines)
    records = (record for said in read_records(ws.index, ids).values() for _, record in said)
    return {record.id for record in records if any(name in text for name in record.stated)}


def _names(ws: Workspace, text: str) -> dict[str, list[SharedName]]:
    from neuro_decisions.model.keys import excerpt
    from neuro_decisions.recall.signals.by_name import name_signals

    names: dict[str, list[SharedName]] = {}
    for signal in name_signals(ws, excerpt(text), as_code=True):
        if isinstance(signal.feature, SharedName):
            names.setdefault(signal.decision, []).append(signal.feature)
    return names


def _cited(named: Mapping[str, Cites], text: str) -> Mapping[str, Cites]:
    from neuro_decisions.recall.signals.by_citation import spelt_in

    here = spelt_in(text, {name for cites in named.values() for name in cites.names})
    return {one: cites for one, cites in named.items() if not here.isdisjoint(cites.names)}


def _touched(
    ws: Workspace,
    path: str,
    found: Focus,
    ties: Mapping[str, Signal],
    named: Mapping[str, Cites],
    deadline: float,
) -> Iterator[dict[str, Touched]]:
    """For each part."""
    files = {
        d: s.feature for d, s in ties.items() if isinstance(s.feature, ChangedFile | InArea | Cites)
    }
    meant = [
        d for d, f in files.items() if not isinstance(f, ChangedFile) or f.intent == DELIBERATE
    ]
    present = _present(ws, meant[:_MOST_RECORDS_READ], found)
    wrote = authorship.authors(ws, path, found, deadline)
    for part, lines in zip(found.parts, wrote, strict=True):
        if found.whole:
            names = {one: [SharedName(STATED, len(present), False)] for one in present}
        else:
            names = _names(ws, found.wording(part))
        here = {one for one, own in names.items() if any(name.kind == STATED for name in own)}
        elsewhere = present - here
        cited = _cited(named, found.wording(part)) if named and not found.whole else named
        yield {
            one: Touched(
                file, lines.get(one, {}), names.get(one, ()), one in elsewhere, cited.get(one)
            )
            for one, file in files.items()
        }


def _words(found: Focus, part: Part, most: int) -> dict[str, str]:
    from neuro_decisions.recall.words import of_code

    # A word that the edit adds counts as added only if it was not there already.
    texts = {
        ADDED: part.added,
        BESIDE: [*part.headings, *found.text(part, BESIDE)],
        CHANGED: found.text(part, CHANGED),
    }
    return {word: how for how, text in texts.items() for word in of_code("\n".join(text))[:most]}


def _adopted(
    ws: Workspace, found: Focus, worded: Mapping[str, SharedWords]
) -> dict[str, list[str]]:
    """The words of each one's rejected options that the edit brings into the file."""
    added = {
        one: [word for word in words.found if words.of.words[word][0] == ADDED]
        for one, words in worded.items()
    }
    text = "\n".join(found.lines).lower() if any(added.values()) else ""
    fresh = {word for word in set().union(*added.values()) if word not in text}
    having = [one for one, words in added.items() if not fresh.isdisjoint(words)]
    adopted = {}
    for one, said in read_records(ws.index, having[:_MOST_RECORDS_READ]).items():
        # What follows a bar is why the option was rejected.
        options = " ".join(text.partition("|")[0] for _, its in said for text in its.rejected)
        adopted[one] = [w for w in added[one] if w in fresh and has_word(options.lower(), w)]
    return adopted


def touch_signals(
    ws: Workspace,
    touch: FileAccess,
    ties: Mapping[str, Signal],
    named: Mapping[str, Cites],
    deadline: float,
) -> list[list[Signal]]:
    """For each part, one for each of `ties`: what ties a decision to the file, the newest first.

    They share one term, so that only the part that a decision has most to do with counts.
    `named` are the decision files that name something in the file.
    """
    found = authorship.focus_of(ws, touch)
    parts = _touched(ws, touch.path, found, ties, named, deadline)
    if touch.is_read:
        aged = enumerate(next(parts).items(), 1)
        reads = ((one, Read(part, found.whole, age)) for age, (one, part) in aged)
        return [[ties[one]._replace(feature=read, term="") for one, read in reads]]
    from neuro_decisions.model.citations import is_test
    from neuro_decisions.recall.signals.by_words import shared_words

    most = min(_MOST_WORDS, _MOST_WORDS_IN_ALL // len(found.parts))
    worded = shared_words(ws, [_words(found, part, most) for part in found.parts], ties)
    signals, in_test = [], is_test(touch.path)
    for part, words in zip(parts, worded, strict=True):
        adopted = _adopted(ws, found, words)
        edits = (
            (one, Edited(part[one], words[one], adopted.get(one, ()), age, in_test))
            for age, one in enumerate(part, 1)
        )
        signals.append([ties[one]._replace(feature=edit, term="") for one, edit in edits])
    return signals
