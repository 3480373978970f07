"""Each page as HTML, for the server and for the export alike."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.detail import Detail
from neuro_decisions.dashboard.filters import Selected, Selection
from neuro_decisions.dashboard.folders import ORDERS, folder_tree
from neuro_decisions.dashboard.markup import TEMPLATES, Linker
from neuro_decisions.dashboard.notices import Notice
from neuro_decisions.dashboard.timeline import timeline
from neuro_decisions.dashboard.waiting import Waiting
from neuro_decisions.model.decision import DIRECT, Decision
from neuro_decisions.review.item import Item
from neuro_decisions.review.queue import drift_of, tiers
from neuro_decisions.search.indexed import RULES

PAGE = 50
_MOST_EXPORTED = 500  # of the review queue, which has no pages there
_MOST_TICKED = 2_000
_SCRIPTS = ("keys", "live", "verdicts", "place")
_SCRIPTS_OF_AN_EXPORT = ("keys", "paths", "stems", "search", "exported", "place")


def nearest_page(asked: int, total: int) -> tuple[int, int]:
    """Its number, and how many rows come before it."""
    page = min(max(asked, 1), max(-(-total // PAGE), 1))
    return page, (page - 1) * PAGE


class Pages:
    """A served site has a token and a version. An exported one has `up`, the way to its top."""

    hub = False

    def __init__(
        self,
        board: Board,
        *,
        token: str = "",
        version: int = 0,
        up: str | None = None,
        notice: Notice | None = None,
    ) -> None:
        self.board, self.token, self.version, self.notice = board, token, version, notice
        self.exported, self._up = up is not None, up
        self.read_only = self.exported
        self.scripts = _SCRIPTS_OF_AN_EXPORT if self.exported else _SCRIPTS
        self.shown: Sequence[Decision] = ()  # those that the page last made lists

    @property
    def name(self) -> str:
        repo = self.board.view.repo
        return os.path.basename(repo.root or repo.git_dir)

    def url(self, page: str = "", parameters: Mapping[str, object] | None = None) -> str:
        query = f"?{urlencode(parameters, safe='/', errors='replace')}" if parameters else ""
        return f"{self._up}{page or 'index'}.html{query}" if self.exported else f"/{page}{query}"

    def asset(self, name: str) -> str:
        return f"{self._up if self.exported else '/'}static/{name}"

    def number(self, decision: Decision) -> str | None:
        return self.board.names.numbers.get(decision.id)

    def linker(self, writer: Decision) -> Linker:
        def link(written: str) -> str | None:
            meant = self.board.names.meant(written, writer)
            return self.url(f"decisions/{meant}") if meant and meant != writer.id else None

        return link

    def _render(self, template: str, **context: object) -> str:
        page = TEMPLATES.get_template(f"{template}.html")
        return page.render(site=self, view=self.board.view, **context)

    def decisions(
        self,
        selection: Selection,
        found: Sequence[Decision] | None = None,
        loose: bool = False,
        page: int = 1,
        **more: object,
    ) -> str:
        selected = Selected(self.board.newest_first if found is None else found, selection)
        total = len(selected.decisions)
        page, start = nearest_page(page, total)
        self.shown = selected.decisions[start : start + PAGE]
        return self._render(
            "decisions",
            selection=selection,
            rows=self.shown,
            total=total,
            loose=loose,
            page=page,
            start=start,
            counts=selected.counts(),
            timeline=timeline(selected.without("date")),
            **more,
        )

    def every_decision(self, indexed: Mapping[str, str]) -> str:
        """The list of an export, with all that its scripts need to search it."""
        return self.decisions(Selection(), indexed=indexed, rules=RULES)

    def folders(self, order: str = ORDERS[0]) -> str:
        folders, left_out = folder_tree(self.board.decisions.values(), order)
        return self._render(
            "folders", folders=folders, left_out=left_out, order=order, orders=ORDERS
        )

    def decision(self, detail: Detail) -> str:
        return self._render("decision", detail=detail)

    def commits(self, item: Item) -> str:
        return self._render("commits", item=item)

    def review(self, waiting: Waiting, detail: Detail | None) -> str:
        """The part of the queue around `detail`, or the worst of it in an export."""
        queue = waiting.stale
        ids = [decision.id for decision in queue]
        at = ids.index(detail.decision.id) if detail and detail.decision.id in ids else -1
        start = max(at - PAGE // 5, 0)
        self.shown = queue[:_MOST_EXPORTED] if self.exported else queue[start : start + PAGE]
        return self._render(
            "review",
            waiting=waiting,
            detail=detail,
            rows=self.shown,
            position=at + 1,
            previous=ids[at - 1] if at > 0 else None,
            following=ids[at + 1] if at + 1 < len(ids) else None,
            counts=Counter(map(drift_of, queue)),
            urgent=tiers(queue).get(DIRECT, 0),
        )

    def checklist(self, waiting: Waiting, which: str, *, ticked: bool) -> str:
        """`which` names one of the lists that wait."""
        listed: Sequence[Decision] = getattr(waiting, which)
        self.shown = listed[:_MOST_TICKED]
        return self._render(
            "checklist",
            waiting=waiting,
            which=which,
            rows=self.shown,
            total=len(listed),
            ticked=ticked,
        )

    def error(self, heading: str, message: str) -> str:
        return self._render("error", heading=heading, message=message)
