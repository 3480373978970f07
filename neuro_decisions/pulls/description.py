"""Our block in a pull request's description, among words that are the author's."""

import itertools
import re

from neuro_decisions.trailers.fenced import FENCE, OPENING
from neuro_decisions.trailers.message import read_message

BEGIN = "<!-- neuro-decisions:begin -->"
END = "<!-- neuro-decisions:end -->"

# From marker to marker, or the fence and whichever marker an edit has spared.
_BLOCK = re.compile(
    rf"(?ms)^ *(?:{BEGIN}(?:(?!{BEGIN}).)*?^ *{END}"
    rf"|(?:{BEGIN}\s*+)?{OPENING}(?:(?!{FENCE}).)*+{FENCE}(?:\s*+{END})?)"
)


def _blocks(description: str) -> list[re.Match[str]]:
    """Not those that are only quoted. The reader of messages says which, given a probe for each."""
    numbers = itertools.count()

    def probe(block: re.Match[str]) -> str:
        said = f"Motivates: {BEGIN[5:-4]}{next(numbers)}"
        return marked(f"{OPENING}\n{said}\n{FENCE}") if OPENING in block[0] else f"\n{said}\n\n"

    read = read_message(f"title\n\n{_BLOCK.sub(probe, description)}")
    seen = {reference.target.removeprefix(BEGIN[5:-4]) for reference in read.references}
    return [block for at, block in enumerate(_BLOCK.finditer(description)) if str(at) in seen]


def marked(fenced: str) -> str:
    return f"{BEGIN}\n{fenced}\n{END}"


def with_block(description: str, block: str) -> str:
    """`block` in place of the one that is there, or else at the end. An empty one removes it."""
    found = _blocks(description)
    if not found:
        return f"{description}\n\n{block}" if description and block else description or block
    kept, position = [], 0
    for old in found:
        before, position = description[position : old.start()], old.end()
        if not block and position == len(description):
            before = re.sub(r"\r?\n\r?\n\Z", "", before)  # which came with the block
        kept += [before, old[0] if old[0].replace("\r\n", "\n") == block else block]
        block = ""
    return "".join([*kept, description[position:]])


def own_words(description: str) -> str:
    return with_block(description, "")
