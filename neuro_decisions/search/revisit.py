"""From an id, or words such as "move off Supabase", to the impact of the one decision meant."""

import re
from collections.abc import Callable, Iterator, Sequence

from neuro_decisions.errors import UnknownDecision
from neuro_decisions.graph.impact import MOST_TESTS, Impact, impact
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, STATUSES, Decision, title_of
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.statements import Record
from neuro_decisions.model.text import printable, shorten
from neuro_decisions.search.query import admitted
from neuro_decisions.status import lookup
from neuro_decisions.store.index.fulltext import ranked_ids, search_among

# What one would do to a decision, which the decision itself does not say.
_INTENT = (
    r"(?i)^(?:(?:what|happens|if|should|can|could|we|i|to|impact|of|the|away|off|from|out|back"
    r"|(?:mov|migrat|replac|remov|retir|revers|chang|leav|us)(?:e|ed|ing)|get|rid"
    r"|(?:drop|stop|switch|revisit|reconsider|revert|undo|abandon|ditch)(?:p?ed|p?ing)?)\s+)+"
)
_MOST_READ = 200
_MOST_LISTED = 8

# At most so many decisions, of any status, with every word of a text or with any.
Finder = Callable[[str, bool, int], list[Decision]]


def is_meant_for_an_id(text: str) -> bool:
    """Even a mistyped one. `facade` and `base64` are words."""
    if qualified(text):
        return True
    if re.fullmatch(r"(?i)decision:/.*|adr\W?_?\d\S*|r-\w+|[0-9a-f]{0,3}|(?=.*\d)[0-9a-f]+", text):
        return True
    return len(text) >= 8 and text.isalnum() and len(re.sub("(?i)[0-9a-f]", "", text)) <= 2


def _title(decision: Decision) -> list[str]:
    return [title_of(decision) if decision.path else decision.rationale]


def _passages(d: Decision) -> list[str]:
    """Each sentence, with the title. A long document has almost any few words somewhere."""
    prose = (d.rationale, d.context, *d.rejected, *d.constraints, *(text for _, text in d.details))
    sentences = re.split(r"(?<=[.?!])\s|\n\s*(?=[\n|*-])", "\n\n".join(prose))
    return [f"{title_of(d)} {text}" for text in (" ".join(d.subjects), d.path or "", *sentences)]


def _matches(find: Finder, phrasings: Sequence[str]) -> Iterator[list[Decision]]:
    """Those that have every word in their titles, and then those that have them in a passage."""
    anywhere = [find(words, False, _MOST_READ) for words in phrasings]
    for parts_of in (_title, _passages):
        for words, found in zip(phrasings, anywhere, strict=True):
            parts = [Record(d.reference, d.source, text) for d in found for text in parts_of(d)]
            ids = dict.fromkeys(parts[at].id for at in search_among(parts, words, any_word=False))
            by_id = {decision.reference: decision for decision in found}
            yield [by_id[one] for one in ids]


def unclear(fault: str, candidates: Sequence[Decision]) -> UnknownDecision:
    ordered = sorted(candidates, key=lambda decision: decision.status not in IN_FORCE)
    shown = ordered[:_MOST_LISTED]
    lines = [f"  {d.reference}  {d.status}  {shorten(title_of(d), 70)}" for d in shown]
    if ordered[_MOST_LISTED:]:
        lines.append("  and more, which `neuro-decisions query` lists")
    return UnknownDecision("\n".join(map(printable, [fault, *lines])))


def meant_by(find: Finder, words: str, lister: str) -> str:
    """`lister` is the command that lists them all."""
    topic = re.sub(_INTENT, "", words)
    typed = shorten(words, 80)
    for found in filter(None, _matches(find, list(dict.fromkeys((words, topic))))):
        standing = [decision for decision in found if decision.status in IN_FORCE] or found
        if len(standing) > 1:
            raise unclear(f"'{typed}' fits several decisions; give the id of one:", found)
        return standing[0].reference
    if near := find(topic, True, _MOST_LISTED + 1):
        fault = f"no decision has every word of '{typed}' together; give an id, perhaps:"
        raise unclear(fault, near)
    raise UnknownDecision(
        f"no decision has the id or the words '{printable(typed)}'; "
        f"`neuro-decisions {lister} --status ALL` lists them"
    )


def revisit(ws: Workspace, text: str, *, depth: int = 3, tests: int = MOST_TESTS) -> Impact:
    """Words only choose the decision. Its impact is that of its id."""

    def find(words: str, any_word: bool, most: int) -> list[Decision]:
        return admitted(ws, ranked_ids(ws.index, words, any_word=any_word), STATUSES, most)

    try:
        chosen, words = lookup.resolve(ws, text), None
    except UnknownDecision:
        words = " ".join(text.split())
        if is_meant_for_an_id(words.strip("`")):
            raise
        chosen = meant_by(find, words, "list")
    return impact(ws, chosen, depth=depth, tests=tests)._replace(words=words)
