"""The routes that change nothing."""

import threading
import time
from collections.abc import Callable, Iterator

from flask import Blueprint, Response, request

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.detail import Detail, detail
from neuro_decisions.dashboard.filters import containing, read_selection
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.pages import Pages
from neuro_decisions.drift.causes import stale_commits
from neuro_decisions.git.history import summaries
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import STATUSES, Decision
from neuro_decisions.search.query import query, with_every_word
from neuro_decisions.status import lookup

MOST_STREAMS = 8  # each holds one of the server's threads
_MOST_COMMITS = 20
_MOST_LOOSE_MATCHES = 200
_BETWEEN_UPDATES = 0.5


def _found(ws: Workspace, board: Board, text: str) -> list[Decision]:
    """What the index finds, then whatever holds the letters typed: half a word, or an id."""
    ids = [*with_every_word(ws, text), *(decision.id for decision in containing(board, text))]
    ids = ids or [d.id for d in query(ws, text, statuses=STATUSES, limit=_MOST_LOOSE_MATCHES)]
    return [board.decisions[one] for one in dict.fromkeys(ids) if one in board.decisions]


def reading(live: Live, pages: Callable[[], Pages]) -> Blueprint:
    routes = Blueprint("reading", __name__)
    streams = threading.Semaphore(MOST_STREAMS)

    def detail_of(reference: str) -> Detail:
        full = "full" in request.args
        return live.facade.ask(lambda ws: detail(ws, lookup.get(ws, reference), full=full))

    @routes.get("/")
    def decisions() -> str:
        site, selection = pages(), read_selection(request.args)
        with live.serving():
            found = (
                live.facade.ask(lambda ws: _found(ws, site.board, selection.q))
                if selection.q
                else None
            )
            page = site.decisions(selection, found, request.args.get("page", 1, type=int))
        live.grade_first([decision.id for decision in site.shown])
        return page

    @routes.get("/folders")
    def folders() -> str:
        with live.serving():
            return pages().folders()

    @routes.get("/decisions/<reference>")
    def decision(reference: str) -> str:
        with live.serving():
            return pages().decision(detail_of(reference))

    @routes.get("/decisions/<reference>/commits")
    def commits(reference: str) -> str:
        def listed(ws: Workspace) -> str:
            found = stale_commits(ws, lookup.get(ws, reference).watched)
            return pages().commits(summaries(ws.repo, found[:_MOST_COMMITS]), len(found))

        return live.facade.ask(listed)

    @routes.get("/review")
    @routes.get("/review/<reference>")
    def review(reference: str | None = None) -> str:
        site = pages()
        with live.serving():
            if reference is not None:
                return site.review(detail_of(reference))

            def first(ws: Workspace) -> Detail | None:
                # HEAD may just have moved, and taken some of the queue with it.
                there = (lookup.load(ws, [decision.id]) for decision in site.board.queue)
                return next((detail(ws, found[0]) for found in there if found), None)

            return site.review(live.facade.ask(first))

    @routes.get("/events")
    def events() -> Response:
        left: Callable[[], bool] = request.environ["waitress.client_disconnected"]

        def versions() -> Iterator[str]:
            version = live.version
            yield f"retry: 1000\ndata: {version}\n\n"
            if not streams.acquire(blocking=False):
                return  # the browser asks again in a second
            try:
                while not (live.stopped or left()):
                    live.wait_past(version, 1)
                    if version != live.version:
                        version = live.version
                        yield f"data: {version}\n\n"
                        time.sleep(_BETWEEN_UPDATES)
            finally:
                streams.release()

        return Response(versions(), mimetype="text/event-stream")

    return routes
