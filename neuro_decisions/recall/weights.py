"""Every weight and floor of recall. docs/recall-benchmark.md says how they were chosen.

A `Read`, `Edited` or `Described` feature is worth saying only if it weighs more than 0.
"""

from itertools import compress
from math import log, log1p

from neuro_decisions.model.statements import (
    CHORE,
    DEFINED,
    DELIBERATE,
    MENTIONED,
    ROUTINE,
    STATED,
    WORD,
)
from neuro_decisions.recall import features
from neuro_decisions.recall.features import (
    A_FILE,
    A_FOLDER,
    A_NAME,
    ADDED,
    ASKED,
    BESIDE,
    CHANGED,
    ITS_GLOB,
    READ,
    WORKADAY,
    Feature,
    Wording,
)

# The tiers, around those of `keys`: asked for outright; by a file; by an area; by what a
# decision file's text names; by words alone.
_OUTRIGHT, _FILE, _AREA, _CITED, _WORDS = -1, *range(WORD + 1, WORD + 5)

_OF_A_WORD = {ASKED: 1.0, WORKADAY: 0.5, CHANGED: 1.0, ADDED: 0.3, BESIDE: 0.2}
_OF_A_LINE = {CHANGED: 1.0, READ: 1.0, BESIDE: 0.5}
_OF_A_NAME = {STATED: 6.0, MENTIONED: 2.0, DEFINED: 0.1, WORD: 0.3}
_OF_A_CITATION = {A_NAME: 1.0, A_FILE: 0.8, ITS_GLOB: 0.5, A_FOLDER: 0.2}
_FEWEST_RECORDS = 100  # among fewer, a word that all of them have may still be rare


def _rarity(wording: Wording, word: str) -> float:
    """From 0 to 1: the most for a word that no record has."""
    having = wording.words[word][1]
    return float((1 - log1p(having) / log1p(max(wording.records, _FEWEST_RECORDS))) ** 0.7)


def _worth(wording: Wording, word: str) -> float:
    return _OF_A_WORD[wording.words[word][0]] * _rarity(wording, word)


def word_weights(words: features.SharedWords) -> dict[str, float]:
    """Of those that the decision has."""
    return {word: _worth(words.of, word) for word in words.found}


def _total_worth(wording: Wording) -> float:
    return sum(_worth(wording, word) for word in wording.words)


def overlap(words: features.SharedWords) -> float:
    """A long text shares more words with anything, and so is discounted."""
    shared = sum(_worth(words.of, word) * times**1.5 for word, times in words.found.items())
    return float(shared and shared / (2 + _total_worth(words.of)) ** 0.4)


def _fit(feature: features.Described) -> float:
    """By words alone. In a long history, a word that no record has says that the topic is new."""
    of, found = feature.words
    shared = sum(_worth(of, word) * times for word, times in found.items())
    unknown = sum(_OF_A_WORD[source] for source, having in of.words.values() if not having)
    total = _total_worth(of) + unknown * min(of.records / 250 - 0.5, 1)
    fit = shared / max(total**0.3, total / 4) - (0.3 if feature.intent == CHORE else 0)
    if feature.by_person:  # whose question may be short, and wholly answered by a sentence of prose
        fit += 0.3 * (sum(word_weights(feature.words).values()) / total) ** 2
    return float(fit)


def _described(feature: features.Described) -> float:
    if feature.cosine is None:
        # Two words in common may well be chance, unless they are most of what was asked.
        of, found = feature.words
        chance = 0 if len(found) > min(len(of.words) / 2, 2) else 0.3
        return _fit(feature) - chance - (1.0 if feature.by_person else 1.2)
    return _fit(feature) + 4 * feature.cosine - (2.05 if feature.by_person else 2.8)


def is_hopeful(feature: features.Described) -> bool:
    """Whether its words are enough to be worth the model's time."""
    return _fit(feature) > (0.5 if feature.by_person else 0.85)


def _written(part: features.Touched) -> dict[str, float]:
    """How many lines of each stake are its own, each counted by how sure that is."""
    lines = dict.fromkeys(_OF_A_LINE, 0.0)
    for (stake, sole, previous, following, latest), count in part.lines.items():
        # The next line says less: whoever appends a block gives the last one a neighbour.
        sure = 1.0 if sole else 0.1 + (0.6 if previous else 0) + (0.3 if following else 0)
        if (claim := sure * (1 if latest else 0.3)) >= 0.3:
            lines[stake] += claim * count
    return lines


def _own_lines(part: features.Touched) -> float:
    return sum(_OF_A_LINE[stake] * count for stake, count in _written(part).items())


def _loses_a_line(part: features.Touched) -> bool:
    return _written(part)[CHANGED] > 0.5


def _named(part: features.Touched) -> float:
    return max((_OF_A_NAME[name.kind] * weigh(name)[2] for name in part.names), default=0)


def _in_area(area: features.InArea) -> float:
    """Its author said that it governs the file, so it passes unless many others did too."""
    return 0.5 + 0.2 * weigh(area)[2] - 0.4 * log(area.sharing)


def citation_stands(cites: features.Cites) -> float:
    """Above 0 if it is worth saying with nothing else in common. Less than an area, in any case."""
    if cites.how in (A_NAME, A_FOLDER):
        return -0.7
    return max(0.45 - 0.4 * log(cites.sharing), -0.6)


def _governing(part: features.Touched, file: features.InArea | features.Cites) -> float:
    """For a decision file. A name counts where it stands, not for the whole of its file."""
    here = 1.15 - 0.4 * log(part.cited.sharing) if part.cited else 0
    return here + (_in_area(file) if isinstance(file, features.InArea) else citation_stands(file))


def _read(feature: features.Read) -> float:
    part, file = feature.part, feature.part.file
    if not isinstance(file, features.ChangedFile):
        return _governing(part, file) + _named(part)
    own, named = _own_lines(part), _named(part)
    if file.intent == CHORE or not (feature.whole_file or own or named):
        return -1
    meant = 0 if part.elsewhere or file.intent != DELIBERATE else 1
    # A wide commit says little of each file, and a busy file little of each decision.
    diluted = 0.45 * log(max(file.breadth, 1) * file.sharing)
    return 0.6 * log1p(own) + named + meant + 0.5 / feature.age + 0.3 - diluted


def _adopts(feature: features.Edited) -> float:
    return min(sum(_rarity(feature.words.of, word) for word in feature.adopted), 2)


def _edited(feature: features.Edited) -> float:
    part, file, words = feature.part, feature.part.file, overlap(feature.words)
    named = _named(part) + 0.5 * _adopts(feature)
    if not isinstance(file, features.ChangedFile):
        return _governing(part, file) + named + words
    # A few telling words say more than many slight ones.
    slight = 0.3 * log1p(len(feature.words.found))
    worded = 3.7 * words / (feature.best + 0.1) + 0.9 * words - slight
    # The decisions of one commit all wrote its lines, so their words share those out.
    own, share = _own_lines(part), ((words + 0.1) / (feature.best_of_commit + 0.1)) ** 2
    wrote = (0.8 * log1p(own) + 2 * _loses_a_line(part)) * share
    # Someone wrote a `Decision:` for these very lines, whatever words they chose.
    if file.intent == DELIBERATE and not part.elsewhere:
        wrote += 4 * min(own, 1) * share
    doubt = (1.5 if part.elsewhere else 0) + (1.5 if file.intent == CHORE else 0)
    doubt += (0.5 if feature.in_test else 0) + 0.15 * log(max(file.breadth, 1))
    return float(worded + wrote + named + 1.05 / feature.age - doubt - 3.9)


def may_undo(feature: features.Edited) -> bool:
    """Whether it changes a line that is surely its own or a subject, or adopts what it rejected."""
    named = any(name.kind <= MENTIONED for name in feature.part.names)
    return named or bool(feature.adopted) or _loses_a_line(feature.part)


def surely_undoes(feature: features.Edited) -> bool:
    """Enough to stop an agent. A `Decision:` needs words in common too, or any edit would be."""
    part = feature.part
    if not (isinstance(part.file, features.ChangedFile) and _loses_a_line(part)):
        return False
    file = part.file._replace(intent=min(part.file.intent, ROUTINE))
    return _edited(feature._replace(part=part._replace(file=file))) > 2.75


def bearing_words(feature: features.Edited) -> dict[str, float]:
    """For choosing what to quote: an option that is being adopted goes before all else."""
    adopted = {word: 2 * _rarity(feature.words.of, word) for word in feature.adopted}
    return word_weights(feature.words) | adopted


def weigh(feature: Feature) -> tuple[int, int, float]:
    """A feature's tier, how far back it goes in that, and its weight."""
    match feature:
        case features.ChangedFile(sharing, breadth, intent):
            # A commit of over 30 files says little about any one of them.
            return _FILE, 2 if intent == CHORE else int(breadth > 30), sharing**-0.5
        case features.SharedName(kind, sharing, last_part):
            # The last part of a qualified name may well belong to something else.
            return kind, 0, sharing**-0.5 / (2 if last_part else 1)
        case features.InArea(literal):
            # The narrower the area, the more it has to say about a file in it.
            return _AREA, 0, 1 - (literal + 2) ** -0.5
        case features.Cites(how, sharing):
            return _CITED, 0, _OF_A_CITATION[how] * sharing**-0.5
        case features.InFolder(by):
            return *weigh(by)[:2], 1
        case features.BehindLines(them, around, innermost, outer, nothing, age):
            # Each outweighs all after it. Of one commit's decisions, one about another
            # definition goes after the rest.
            near = sum(compress((32, 16, 8, 4, 2), (them, innermost, around, outer, nothing)))
            return _OUTRIGHT, 0, near + 1 / age
        case features.SharedWords():
            return _WORDS, 0, overlap(feature)
        case features.Described():
            return _WORDS, 0, _described(feature)
        case features.Read():
            return _FILE, 0, _read(feature)
        case features.Edited():
            return _FILE, 0, _edited(feature)
        case features.NamedOutright():
            return _OUTRIGHT, 0, 1
