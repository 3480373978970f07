"""How much a reader would be surprised by what a commit chose, and so be apt to undo it. Pure."""

import math
import re
from collections.abc import Sequence

from neuro_decisions.history.sentences import Sentence, is_housekeeping, stems
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import SOURCE, role_of

STANDS = 0.5  # the least share of its change that HEAD has of one that is offered
SURPRISING = 2.5  # of `overall`

# What each kind of word says of a sentence, in lower case. Each counts once.
_CUES = (
    # It is on purpose, though it does not look so.
    (
        2.0,
        r"deliberately|intentional(?:ly)?|on purpose|tempting|counter-?intuitive|surprising\w*"
        r"|(?:may|might) (?:seem|look) |work(?:ing|s)?[ -]?around|unfortunately|sadly",
    ),
    (0.7, r"even (?:though|if|when)|although|despite|obvious|naive\w*|(?:we|i) (?:decided|chose)"),
    # The usual way is ruled out.
    (
        1.0,
        r"(?:can ?not|can't|must not|mustn't|do not|don't|never|should not|shouldn't) (?:\w+ )?"
        r"(?:use|call|rely|set|enable|allow|pass|run|send|trust|cache|follow|close|retry|remove)"
        r"|(?:avoid|stop) \w+ing|disabl\w+|pin(?:s|ned|ning)?|refuse|forbid|disallow|turn off",
    ),
    (0.5, r"keep|leave|retain|always|only|must|ha(?:ve|s) to|explicitly|force|limit|before|after"),
    # Something outside the code demands it.
    (
        1.2,
        r"(?:some|certain|older|old|newer|other|many|buggy|broken|legacy|existing) (?:\S+ )?"
        r"(?:platforms?|systems?|versions?|compilers?|servers?|clients?|browsers?|proxies|shells?"
        r"|implementations?|users|scripts|filesystems?|devices?|kernels?|drivers?)"
        r"|windows|mac ?os|os ?x|solaris|\w*bsd|nfs|android|ios|safari|posix|rfc ?\d*|the spec\w*"
        r"|backwards?[ -]compat\w+|upstream|third.party|quota|rate.limit\w*"
        r"|(?:does|do)(?: not|n't) (?:\w+ )?(?:support|work|handle|accept|allow|like)",
    ),
    # What would go wrong without it.
    (
        1.2,
        r"race|racy|deadlock\w*|corrupt\w*|data loss|security|attack\w*|malicious|vulnerab\w+"
        r"|injection|denial.of.service|overflow\w*|quadratic|infinite|hangs?|crash\w*|segfault\w*"
        r"|time ?outs?|downtime|outage|exhaust\w*|unsafe|not safe|thread.safe|out of memory",
    ),
    (0.6, r"otherwise|(?:would|will|could|can|may) (?:\w+ )?(?:break|fail|cause|lose|lead)"),
    # It tidies, and nobody would wish it back.
    (
        -1.5,
        r"no longer|any ?more|unused|not used|redundant|unnecessary|obsolete|readab\w+|clarity"
        r"|clear(?:er)?|consisten\w+|simplif\w+|duplicat\w+|repetition|helper|renam\w+|confusion"
        r"|maintainab\w+|refactor\w*|easier to|warnings?",
    ),
    # It is a step on the way, or about something else than the product.
    (
        -2.0,
        r"(?:next|later|future|following|subsequent|previous|upcoming|separate|follow-?up) "
        r"(?:commit|patch|change|step|pr)\w*|in preparation|while at it|for now|temporar\w+"
        r"|this series|tests?|testing|document\w*|comments?",
    ),
)
_RESTRAINT = re.compile(
    r"(?i)\b(?:avoid|do not|don't|never|stop|disable|disallow|refuse|reject|forbid|prevent|pin"
    r"|work[ -]?around|hack|turn off|limit|restrict|cap|ignore|skip|keep|only|always|force"
    r"|downgrade|fall ?back|prefer|exclude|instead of|rather than)\b \S"
)
_RELIEF = re.compile(
    r"(?i)\b(?:(?:drop|remove|delete|retire)\b.*\b(?:work-?around|hack|unused|old|dead|support)"
    r"|re-?enable|unpin|leak\w*|warnings?|unnecessar\w+|duplicat\w+|temporar\w+|stop using)"
)
_ASIDE = re.compile(
    r"(?i)^(?:also|note|alternatively|another|even|while|in [0-9a-f]{7}|commit|as explained)\b"
    r"|\b(?:i (?:don't|do not|think|suspect|guess|am not)|we could|could also|maybe|perhaps)\b"
    r"|:$|^(?-i:[a-z]+ [a-z])"
)
_EMPTY_STEMS = stems("the and for not use with when from that this don are but")
_FOCUSED = 3  # files
_DIFFUSE = 0.3


def _weight(text: str) -> float:
    return sum(weight for weight, words in _CUES if re.search(rf"\b(?:{words})\b", text.lower()))


def restrains(title: str) -> bool:
    """Whether a subject line says that the usual or the freer way is not taken."""
    return bool(_RESTRAINT.search(title[:200])) and not _RELIEF.search(title[:200])


def of_title(title: str) -> float:
    """The subject line states the choice."""
    tidies = is_housekeeping(title) or bool(_RELIEF.search(title))
    return 1.5 * restrains(title) + 0.5 * _weight(title) - 2.5 * tidies


def of_sentence(said: Sentence, title: str) -> float:
    """A reason has to be that of the choice, and no aside on another."""
    if not said.number:  # the subject line itself, whose words are weighed already
        return said.strength - 0.5
    shared = len((stems(said.text) & stems(title)) - _EMPTY_STEMS)
    aside = bool(_ASIDE.search(said.text))
    return 0.6 * _weight(said.text) + said.strength + 0.4 * min(shared, 3) - 1.2 * aside


def overall(of_words: float, standing: float | None, paths: Sequence[str]) -> float:
    """A reason says most about a small change to code or settings, which is still there."""
    code = [path for path in paths if role_of(path) == SOURCE and not is_generated_path(path)]
    focus = max(min(1, _FOCUSED / len(code)), _DIFFUSE) if code else _DIFFUSE
    share = math.sqrt(STANDS if standing is None else standing)
    return min(of_words, of_words * share * focus)
