"""The routes of the list, the folders and a decision, and the stream of updates."""

import threading
import time
from collections.abc import Callable, Iterator

from flask import Blueprint, Response, request

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.detail import detail, evidence
from neuro_decisions.dashboard.filters import Selected, Selection, containing, read_selection
from neuro_decisions.dashboard.folders import ORDERS
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.pages import Pages
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.search.indexed import with_every_word, with_some_word
from neuro_decisions.status import lookup

MOST_STREAMS = 8  # each holds one of the server's threads
_BETWEEN_UPDATES = 0.5


def _found(ws: Workspace, board: Board, selection: Selection) -> tuple[list[Decision], bool]:
    """What the index finds, then whatever holds the letters typed: half a word, or an id.

    If the filters leave none of that, it is what has some of the words, and is said to be loose.
    """
    text = selection.q
    exact = board.among([*with_every_word(ws, text), *(d.id for d in containing(board, text))])
    if Selected(exact, selection).decisions or not (some := with_some_word(ws, text)):
        return exact, False
    return board.among(some), True


def reading(live: Live, pages: Callable[[], Pages]) -> Blueprint:
    routes = Blueprint("reading", __name__)
    streams = threading.Semaphore(MOST_STREAMS)

    @routes.get("/")
    def decisions() -> str:
        site, selection = pages(), read_selection(request.args)
        with live.serving():
            found, loose = (
                live.facade.ask(_found, site.board, selection) if selection.q else (None, False)
            )
            page = site.decisions(selection, found, loose, request.args.get("page", 1, type=int))
        live.grade_first([decision.id for decision in site.shown])
        return page

    @routes.get("/folders")
    def folders() -> str:
        with live.serving():
            return pages().folders(request.args.get("sort", ORDERS[0]).lower())

    @routes.get("/decisions/<reference>")
    def decision(reference: str) -> str:
        with live.serving():
            full = "full" in request.args
            shown = live.facade.ask(lambda ws: detail(ws, lookup.get(ws, reference), full=full))
            return pages().decision(shown)

    @routes.get("/decisions/<reference>/commits")
    def commits(reference: str) -> str:
        item = live.facade.ask(lambda ws: evidence(ws, lookup.get(ws, reference), commits=True))
        return pages().commits(item)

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
