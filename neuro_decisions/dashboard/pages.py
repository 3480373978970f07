"""Each page as HTML, for the server and for the export alike."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from neuro_decisions.dashboard.board import Board, drift_of
from neuro_decisions.dashboard.detail import Detail
from neuro_decisions.dashboard.filters import Selected, Selection
from neuro_decisions.dashboard.folders import folder_tree
from neuro_decisions.dashboard.markup import TEMPLATES
from neuro_decisions.dashboard.timeline import timeline
from neuro_decisions.model.decision import Decision

PAGE = 50
_MOST_EXPORTED = 500  # of the review queue, which has no pages there


class Pages:
    """A served site has a token and a version. An exported one has `up`, the way to its top."""

    def __init__(
        self,
        board: Board,
        *,
        token: str = "",
        version: int = 0,
        up: str | None = None,
        notice: str = "",
    ) -> None:
        self.board, self.token, self.version, self.notice = board, token, version, notice
        self.exported, self._up = up is not None, up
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

    def _render(self, template: str, **context: object) -> str:
        page = TEMPLATES.get_template(f"{template}.html")
        return page.render(site=self, view=self.board.view, **context)

    def decisions(
        self, selection: Selection, found: Sequence[Decision] | None = None, page: int = 1
    ) -> str:
        selected = Selected(self.board.newest_first if found is None else found, selection)
        total = len(selected.decisions)
        page = min(max(page, 1), max(-(-total // PAGE), 1))
        start = (page - 1) * PAGE
        self.shown = selected.decisions[start : start + PAGE]
        return self._render(
            "decisions",
            selection=selection,
            rows=self.shown,
            total=total,
            page=page,
            start=start,
            counts=selected.counts(),
            timeline=timeline(selected.without("date")),
        )

    def folders(self) -> str:
        folders, left_out = folder_tree(self.board.decisions.values())
        return self._render("folders", folders=folders, left_out=left_out)

    def decision(self, detail: Detail) -> str:
        return self._render("decision", detail=detail)

    def commits(self, summaries: Sequence[str], total: int) -> str:
        return self._render("commits", summaries=summaries, total=total)

    def review(self, detail: Detail | None) -> str:
        """The part of the queue around `detail`, or the worst of it in an export."""
        queue = self.board.queue
        ids = [decision.id for decision in queue]
        at = ids.index(detail.decision.id) if detail and detail.decision.id in ids else -1
        start = max(at - PAGE // 5, 0)
        self.shown = queue[:_MOST_EXPORTED] if self.exported else queue[start : start + PAGE]
        return self._render(
            "review",
            detail=detail,
            rows=self.shown,
            position=at + 1,
            previous=ids[at - 1] if at > 0 else None,
            following=ids[at + 1] if at + 1 < len(ids) else None,
            counts=Counter(map(drift_of, queue)),
        )

    def error(self, heading: str, message: str) -> str:
        return self._render("error", heading=heading, message=message)
