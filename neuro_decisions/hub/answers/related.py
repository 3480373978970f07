"""One decision, and all that links to it from any repository."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.errors import UnknownDecision
from neuro_decisions.graph.conflict_rules import Conflict, foreign_retirements
from neuro_decisions.graph.impact import Impact, Reach, by_section, dependants, from_edges
from neuro_decisions.hub.database.edges import edges_near, stated_abroad, stated_near
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import Criteria, Strainer
from neuro_decisions.model.citations import CLOSED_LINKS
from neuro_decisions.model.decision import IN_FORCE, STATUSES, Decision, cite
from neuro_decisions.model.identity import bare_reference, qualified
from neuro_decisions.model.links import Edge, ends
from neuro_decisions.model.statements import INVALIDATES
from neuro_decisions.model.text import shorten
from neuro_decisions.review.card import Card, card_from
from neuro_decisions.search.revisit import is_meant_for_an_id, meant_by, unclear

Stated = Sequence[tuple[str, Edge]]  # each with the repository that states it


def named_by(lens: Lens, reference: str, home: str | None) -> list[str]:
    """One with no repository is sought in the asker's own, and failing that in all."""
    if elsewhere := qualified(reference):
        return lens.named(elsewhere[1], elsewhere[0])
    bare = bare_reference(reference)
    return (lens.named(bare, home) if home else []) or lens.named(bare)


def resolve(lens: Lens, reference: str, home: str | None) -> Decision:
    found, typed = lens.load(named_by(lens, reference, home)), shorten(reference, 80)
    if found[1:]:
        raise unclear(f"'{typed}' is ambiguous; give one of these:", found)
    if not found:
        raise UnknownDecision(f"the hub has no decision '{typed}' that this token may read")
    return found[0]


def _retirements(lens: Lens, stated: Stated) -> list[Conflict]:
    status = {one.reference: one.status for one in lens.load(ends(e for _, e in stated))}
    return [
        conflict._replace(
            message=conflict.message if edge.source else f"{repository}'s {conflict.message}",
            citations=(f"{repository}: {edge.citation}",),
        )
        for repository, edge in stated
        for conflict in foreign_retirements([edge], status)
    ]


def troubles_of(lens: Lens, names: Collection[str]) -> list[Conflict]:
    return _retirements(lens, stated_near(lens, names)) if names else []


def _dangling(lens: Lens, stated: Stated) -> Iterator[Conflict]:
    """Of a repository that is not here, the hub cannot say what it has."""
    here = lens.repositories()
    holding = {d.reference for d in lens.load(ends(e for _, e in stated)) if d.status in IN_FORCE}
    for repository, edge in stated:
        elsewhere = None if edge.resolved else qualified(edge.target)
        if elsewhere and elsewhere[0] in here and edge.source in holding:
            trouble = "more than one decision" if edge.ambiguous else "no decision"
            message = f"{edge.source} {edge.type} '{edge.target}', which names {trouble}"
            cited = (f"{repository}: {edge.citation}",)
            yield Conflict("dangling_link", (str(edge.source),), message, cited)


def conflicts(lens: Lens, by: str | None = None) -> list[Conflict]:
    """Those between repositories: all, or those that one's links make."""
    stated = stated_abroad(lens, (*CLOSED_LINKS, INVALIDATES), by)
    return [*_retirements(lens, stated), *_dangling(lens, stated)]


class Surroundings(NamedTuple):
    card: Card
    edges: list[Edge]
    decisions: dict[str, Decision]  # itself, and those at the ends of its edges


def surroundings(lens: Lens, decision: Decision) -> Surroundings:
    stated = stated_near(lens, [decision.reference])
    edges = [edge for _, edge in stated]
    known = {one.reference: one for one in lens.load([*ends(edges), decision.reference])}
    return Surroundings(card_from(decision, edges, known, _retirements(lens, stated)), edges, known)


def _meant(lens: Lens, text: str, home: str | None) -> tuple[Decision, str | None]:
    words = " ".join(text.split())
    if named_by(lens, words, home) or is_meant_for_an_id(words.strip("`")):
        return resolve(lens, words, home), None
    strainer = Strainer(lens, Criteria(STATUSES))

    def find(sought: str, any_word: bool, most: int) -> list[Decision]:
        return lens.load(strainer.with_words(sought, most, any_word=any_word))

    return lens.load([meant_by(find, words, "query --hub")])[0], words


def _commits(decision: Decision, stated: Stated) -> Iterator[tuple[str, Reach]]:
    found = [(decision.repository, commit, "states the decision") for commit in decision.carriers]
    found += [
        (repository, edge.commit, f"Implements: {decision.reference}")
        for repository, edge in stated
        if edge.type == "implements" and edge.target == decision.reference and edge.commit
    ]
    for repository, commit, why in found:
        yield "commits", Reach(commit, why, more=(("repository", repository),))


def impact(lens: Lens, text: str, depth: int, home: str | None) -> Impact:
    """The hub has no history, so it knows of no pull request or test."""
    decision, words = _meant(lens, text, home)
    name = decision.reference
    stated = stated_near(lens, [name])
    own = [edge for _, edge in stated if edge.source == name and not edge.resolved]
    files = (
        ("files", Reach(path, cite(decision.commit, decision.path))) for path in decision.files
    )
    leaning, truncated = dependants(lambda names: edges_near(lens, names), lens.load, name, depth)
    found = by_section([*from_edges(decision, own), *_commits(decision, stated), *files, *leaning])
    return Impact(decision, depth, found, truncated, 0, words, None, _retirements(lens, stated))
