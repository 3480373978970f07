"""The words of a prompt, or of some code, that could tell one decision from another."""

import re

from neuro_decisions.model.text import is_unspaced

_GRAMMAR = """
    about above actually after again against ago all almost already also always am an and another
    any anything anyway are aren around as at away back bad be because been before being below
    better between both but by can cannot could couldn did didn do does doesn doing don done down
    during each either else enough even ever every everything few for from further get gets getting
    give go goes going gone good got had has hasn have haven having he her here him his how however
    if in instead into is isn it its itself just keep keeps know let lets like little ll look looks
    lot make makes many may maybe me mean might mine more most much must my myself need needs
    neither never no nobody nor not nothing now of off ok okay on once one ones only onto or other
    others our ours out over own per please put quite rather re really right same say see seem seems
    she should shouldn simply since so some someone something sometimes still such sure take tell
    than thank thanks that the their them themselves then there these they thing things think this
    those though through to too try under unless until up upon us use used uses using ve very via
    want wants was wasn way we well were what whatever when whenever where whether which while who
    whole whose why will with without won would wouldn yes yet you your yours
"""
_KEYWORDS = """
    assert async await boolean class const def describe elif err expect export false func function
    import interface mut new none null number pub return self string test tobe true type undefined
    var void
"""
# What is said to a coding agent in any repository.
_SHOP_TALK = """
    add branch bug build change changes check clean code commit error errors explain fail failed
    failing fails file files fix function git github new pass passed project pull push refactor repo
    repository review run show test tests update work works write
"""
_SAYS_NOTHING = frozenset(_GRAMMAR.split())
_IN_ANY_CODE = _SAYS_NOTHING.union(_KEYWORDS.split())
SHOP_TALK = frozenset(_SHOP_TALK.split())
_LONGEST_TEXT = 6000
_LONGEST_WORD = 40


def _words(text: str) -> list[str]:
    """Pairs of characters, in a script without spaces."""
    text = text[:_LONGEST_TEXT]
    if text.isascii() or not any(map(is_unspaced, set(text))):
        return re.findall(r"[^\W_]+", text.lower())
    from neuro_decisions.model.similarity import telling_words

    return telling_words(text)


def _telling(words: list[str], known: frozenset[str], shortest: int) -> list[str]:
    return [
        word
        for word in dict.fromkeys(words)
        if (shortest <= len(word) <= _LONGEST_WORD or is_unspaced(word[0]))
        and not (word in known or word.isdigit())
    ]


def of_prose(text: str) -> list[str]:
    """In order, without repeats."""
    return _telling(_words(text), _SAYS_NOTHING, 2)


def of_code(text: str) -> list[str]:
    """`roundFee` gives `round` and `fee` as well as itself."""
    parts = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text[:_LONGEST_TEXT])
    return _telling(_words(parts) + _words(text), _IN_ANY_CODE, 3)
