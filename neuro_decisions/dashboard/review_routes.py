"""The routes that show what waits for a person."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, request

from neuro_decisions.dashboard.detail import detail
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.pages import Pages
from neuro_decisions.dashboard.waiting import Sieve, asked_in
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.status import lookup
from neuro_decisions.status.sharing import unshared


def reviewing(live: Live, pages: Callable[[], Pages]) -> Blueprint:
    routes, sieve = Blueprint("reviewing", __name__), Sieve()

    def answer(page: Callable[[Workspace, Pages], tuple[str, str]]) -> tuple[str, int]:
        site = pages()
        with live.serving():
            html, problem = live.facade.ask(page, site)
        live.grade_first([decision.id for decision in site.shown])
        return html, 400 if problem else 200

    @routes.get("/review")
    @routes.get("/review/<reference>")
    def one_by_one(reference: str | None = None) -> tuple[str, int]:
        def page(ws: Workspace, site: Pages) -> tuple[str, str]:
            waiting = sieve.waiting(ws, site.board, asked_in(request.args))
            # HEAD may just have moved, and taken some of the queue with it.
            there = (found for one in waiting.stale for found in lookup.load(ws, [one.id]))
            decision = next(there, None) if reference is None else lookup.get(ws, reference)
            shown = decision and detail(ws, decision, full="full" in request.args)
            return site.review(waiting, shown), waiting.problem

        return answer(page)

    def checklist(which: str) -> tuple[str, int]:
        def page(ws: Workspace, site: Pages) -> tuple[str, str]:
            local = unshared(ws) if which == "unshared" else ()
            waiting = sieve.waiting(ws, site.board, asked_in(request.args), local)
            return site.checklist(waiting, which, ticked="all" in request.args), waiting.problem

        return answer(page)

    for which in ("stale", "suggested", "proposed", "unshared"):
        routes.add_url_rule(f"/review/{which}", which, partial(checklist, which))
    return routes
