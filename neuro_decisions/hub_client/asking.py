"""Questions to a hub, with answers in the forms that this repository's own have."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from neuro_decisions.errors import DecisionsError, NotARepository
from neuro_decisions.git.worktree import locate
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.graph.impact import SECTIONS, Impact, Reach, by_section
from neuro_decisions.hub_client.address import own_name
from neuro_decisions.hub_client.session import hub_session, understood
from neuro_decisions.hub_client.wire import LONGEST_QUESTION, Shape, incoming, sendable
from neuro_decisions.model.decision import Decision
from neuro_decisions.recall.rendering import Match
from neuro_decisions.review.card import Card
from neuro_decisions.review.show import Shown

Read = TypeVar("Read")


class HubAnswer(NamedTuple):
    matches: list[Match]
    more: int  # at least so many others matched
    note: str  # why it was not searched as was asked, or why it may be incomplete
    via: dict[str, Shape]  # for each that only a link brought: `from`, `type`, `to` and `depth`

    def shapes(self) -> list[Shape]:
        found = (match.decision for match in self.matches)
        via = {name: {"via": link} for name, link in self.via.items()}
        return [decision.to_json() | via.get(decision.reference, {}) for decision in found]


def _answer(said: Shape) -> HubAnswer:
    shapes = {incoming(shape): shape for shape in said["decisions"]}
    matches = [Match(d, tuple(s["matched"]), s["conflict"] or "") for d, s in shapes.items()]
    via = {d.reference: shape["via"] for d, shape in shapes.items() if shape["via"]}
    return HubAnswer(matches, int(said["more"]), said["note"] or "", via)


def _reach(section: str, shape: Shape) -> Reach:
    more = dict(shape)
    name, citation, note = more.pop(SECTIONS[section][1]), more.pop("citation"), ""
    if section == "decisions":
        more["id"], note = name, f"{more['status']}  {more['title']}"
        name = f"{more['repository']}#{name}"
    elif section == "commits":
        note = more["repository"]
    return Reach(name, citation, note, tuple(more.items()))


def _conflict(shape: Shape) -> Conflict:
    cited = tuple(shape["citations"])
    return Conflict(shape["kind"], tuple(shape["decisions"]), shape["message"], cited)


class HubQuestions:
    """`folder` has the git config that may name the hub. It need not be in a repository."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def _ask(self, route: str, read: Callable[[Shape], Read], **question: object) -> Read:
        if any(isinstance(v, str) and len(v) > LONGEST_QUESTION for v in question.values()):
            raise DecisionsError(f"a hub takes a question of {LONGEST_QUESTION:,} characters")
        given = {key: value for key, value in question.items() if value is not None}
        with hub_session(self._folder) as hub, understood(hub):
            return read(hub.send("POST", route, sendable(given)))

    def _home(self) -> str | None:
        """Where `ADR-3` is looked for first."""
        try:
            return own_name(locate(self._folder))
        except NotARepository:
            return None

    def search(
        self,
        text: str,
        *,
        mode: str | None = None,
        statuses: Sequence[str] | None = None,
        repositories: Sequence[str] = (),
        path: str | None = None,
        author: str | None = None,
        since: datetime | None = None,
        source: str | None = None,
        depth: int = 0,
        limit: int | None = None,
        offset: int = 0,
    ) -> HubAnswer:
        return self._ask(
            "/search",
            _answer,
            text=text,
            mode=mode,
            statuses=statuses,
            repositories=repositories,
            path=path,
            author=author,
            since=since and since.astimezone().isoformat(),
            source=source,
            depth=depth,
            limit=limit,
            offset=offset,
        )

    def why(self, text: str, limit: int, repositories: Sequence[str] = ()) -> HubAnswer:
        return self._ask(
            "/why", _answer, text=text, limit=limit, repositories=repositories, home=self._home()
        )

    def show(self, reference: str) -> Shown:
        def read(said: Shape) -> Shown:
            card = Card._make(tuple(said["card"][name]) for name in Card._fields)
            return Shown(incoming(said["decision"]), card, [], [])

        return self._ask("/show", read, reference=reference, home=self._home())

    def impact(self, reference: str, depth: int) -> Impact:
        def read(said: Shape) -> Impact:
            found = by_section((s, _reach(s, shape)) for s in SECTIONS for shape in said[s])
            decision, troubles = incoming(said["decision"]), [*map(_conflict, said["conflicts"])]
            cut, words = said["truncated"], said["words"]
            return Impact(decision, depth, found, cut, 0, words, conflicts=troubles)

        return self._ask("/impact", read, reference=reference, depth=depth, home=self._home())

    def conflicts(self) -> tuple[list[Conflict], dict[str, Decision]]:
        with hub_session(self._folder) as hub, understood(hub):
            said = hub.send("GET", "/conflicts")
            known = {d.reference: d for d in map(incoming, said["decisions"])}
            return [*map(_conflict, said["conflicts"])], known
