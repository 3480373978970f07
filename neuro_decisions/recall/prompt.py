"""The decisions in force about what a question or a prompt names or describes."""

from collections.abc import Collection, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import excerpt
from neuro_decisions.model.paths import file_name, named_files, path_words
from neuro_decisions.model.statements import CHORE
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import ChangedFile, Cites, Described, SharedWords, Signal
from neuro_decisions.recall.rendering import Match
from neuro_decisions.recall.selection import Recalled, Skip, select
from neuro_decisions.recall.signals.by_name import id_signals, name_signals
from neuro_decisions.recall.weights import citation_stands, word_weights
from neuro_decisions.status.standing import in_force

_MOST_PATHS = 200
_MOST_WORDS_FOR_TIES = 20
_MOST_BY_FILE = 3
_FEWEST_WORDS_OF_A_PROMPT = 2  # beside those of any prompt
_MOST_GUESSES, _MOST_ANSWERS = 2, 5  # by description: for an agent, and for a person


def _paths_in(ws: Workspace, text: str) -> list[str]:
    words = sorted(path_words(text))
    root = (ws.repo.root or "").replace("\\", "/")
    known = ws.tree.with_name({file_name(word) for word in words})
    found, unknown = [], []
    for word in words:
        files = named_files(word, text, root, known.get(file_name(word), ()))
        found += files
        if not files and "/" in word:  # a file yet to be made may lie in a decision's area
            unknown.append(word.removeprefix(f"{root}/").removeprefix("./").rstrip("/"))
    return list(dict.fromkeys(found + unknown))[:_MOST_PATHS]


def _named(ws: Workspace, text: str, *, as_code: bool) -> list[Signal]:
    signals = name_signals(ws, text, as_code=as_code) + id_signals(ws, text)
    if paths := _paths_in(ws, text):
        from neuro_decisions.recall.signals.by_path import path_signals

        by_path, overridden = path_signals(ws, paths)
        signals = [signal for signal in signals if signal.decision not in overridden] + by_path
    return signals


def _ties_broken(ws: Workspace, text: str, signals: list[Signal], most: int) -> list[Signal]:
    """Where more than `most` are on the files that a text names, its other words order them."""
    tied = {signal.decision for signal in signals if isinstance(signal.feature, ChangedFile)}
    if len(tied) <= most or ws.settings.recall == "names":
        return signals
    from neuro_decisions.recall.signals.by_words import tie_breakers
    from neuro_decisions.recall.words import of_prose

    words = of_prose(" ".join(word for word in text.split()[:_MOST_PATHS] if not path_words(word)))
    return signals + tie_breakers(ws, words[:_MOST_WORDS_FOR_TIES], tied) if words else signals


def _with_words(found: Recalled, signals: Sequence[Signal], brief: Collection[str]) -> Recalled:
    words = {}
    for signal in signals:
        feature = signal.feature.words if isinstance(signal.feature, Described) else signal.feature
        if isinstance(feature, SharedWords):
            words[signal.decision] = feature

    def worded(match: Match) -> Match:
        own = words.get(match.decision.id)
        return match._replace(
            words=word_weights(own) if own else {}, brief=match.decision.id in brief
        )

    return found._replace(matches=[*map(worded, found.matches)])


def _holding(ws: Workspace, signals: Sequence[Signal]) -> list[Signal]:
    ids = in_force(ws, {signal.decision for signal in signals}) if signals else ()
    return [signal for signal in signals if signal.decision in ids]


def by_names(ws: Workspace, question: str, limit: int, *, as_code: bool = False) -> Recalled:
    """With `as_code`, the question is a name, even if it is also an ordinary word."""
    text = excerpt(question)
    signals = _ties_broken(ws, text, _named(ws, text, as_code=as_code), 1)
    return _with_words(select(ws, signals, limit), signals, ())


def is_prose(asked: str) -> bool:
    """A lone name or path is not to be taken apart into words."""
    typed = asked.strip().strip("`?")
    is_word = typed.isalpha() and typed[1:] == typed[1:].lower()
    return is_word or len(typed.split()) > 1


def descriptions(ws: Workspace, text: str, *, by_person: bool) -> list[Signal]:
    """Nobody asked a hook, so it needs more words and has a higher floor."""
    if ws.settings.recall == "names":
        return []
    from neuro_decisions.recall.words import SHOP_TALK, of_prose

    words = of_prose(text)
    if len(set(words) - SHOP_TALK) < (1 if by_person else _FEWEST_WORDS_OF_A_PROMPT):
        return []
    from neuro_decisions.recall.described import described

    return described(ws, text, words, by_person=by_person)


def by_description(
    ws: Workspace,
    text: str,
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
    *,
    by_person: bool,
) -> Recalled:
    """Each is `loose`."""
    signals = _holding(ws, descriptions(ws, text, by_person=by_person))
    signals = ranking.of_the_best(signals, _MOST_ANSWERS if by_person else _MOST_GUESSES)
    found = select(ws, signals, limit, skip, deadline)
    loose = [
        match._replace(decision=match.decision._replace(loose=True)) for match in found.matches
    ]
    brief = () if by_person else {signal.decision for signal in signals}
    return _with_words(found._replace(matches=loose), signals, brief)


def recall(
    ws: Workspace,
    prompt: str,
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """For an agent: what the prompt names, or failing that what it describes.

    A file that it names is like one that is read: it brings a few, in brief, and no chores.
    """
    text = excerpt(prompt)
    signals = _named(ws, text, as_code=False)
    named = {s.decision for s in signals if not isinstance(s.feature, ChangedFile | Cites)}
    filed = _holding(ws, [s for s in signals if s.decision not in named and not _is_slight(s)])
    if not (named or filed):
        return by_description(ws, text, limit, skip, deadline, by_person=False)
    others = {signal.decision for signal in filed}
    few = ranking.of_the_best(_ties_broken(ws, text, filed, _MOST_BY_FILE), _MOST_BY_FILE)
    found = select(ws, [s for s in signals if s.decision in named] + few, limit, skip, deadline)
    left_out = len(others) - len({signal.decision for signal in few})
    return _with_words(found._replace(more=found.more + left_out), few, others)


def _is_slight(signal: Signal) -> bool:
    if isinstance(signal.feature, Cites):
        return citation_stands(signal.feature) <= 0
    return isinstance(signal.feature, ChangedFile) and signal.feature.intent == CHORE
