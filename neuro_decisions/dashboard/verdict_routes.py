"""The routes that give verdicts."""

from flask import Blueprint, abort, redirect, request
from werkzeug.wrappers import Response

from neuro_decisions.dashboard.board import drift_of
from neuro_decisions.dashboard.detail import fingerprint
from neuro_decisions.dashboard.live import Live
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import INCIDENTAL, Decision
from neuro_decisions.status import lookup, verdicts


def writing(live: Live) -> Blueprint:
    routes = Blueprint("writing", __name__)

    def shown(given: verdicts.GivenVerdicts) -> list[Decision]:
        live.amend(decisions := live.facade.ask(lookup.load, given.ids))
        return decisions

    def onward(given: verdicts.GivenVerdicts, done: str) -> Response:
        """To the next in the queue if the verdict was given there, or else to the decision."""
        (decision,) = shown(given)
        page = f"/decisions/{decision.id}"
        if (following := request.form.get("next")) is not None:
            waiting = live.board.decisions.get(following)
            page = f"/review/{waiting.id}" if waiting and waiting.stale else "/review"
        return redirect(f"{page}?{done}={decision.id}", 303)

    @routes.post("/decisions/<reference>/restore")
    def restore(reference: str) -> Response:
        def give(ws: Workspace) -> verdicts.GivenVerdicts:
            decision = lookup.get(ws, reference)
            if request.form.get("seen", fingerprint(decision)) != fingerprint(decision):
                abort(409, "It changed while you were reading. Look at it again.")
            return verdicts.restore(ws, [decision.id], commit="commit" in request.form)

        return onward(live.facade.ask(give), "restored")

    @routes.post("/decisions/<reference>/invalidate")
    def invalidate(reference: str) -> Response:
        reason, commit = request.form.get("reason", ""), "commit" in request.form
        given = live.facade.ask(verdicts.invalidate, reference, reason, commit=commit)
        return onward(given, "invalidated")

    @routes.post("/review/restore-incidental")
    def restore_incidental() -> Response:
        graded = [d for d in live.board.queue if drift_of(d) == INCIDENTAL]

        def give(ws: Workspace) -> verdicts.GivenVerdicts:
            # The board may be behind: a grade holds only for the files that it was given for.
            then = {decision.id: fingerprint(decision) for decision in graded}
            now = lookup.load(ws, then)
            same = [d.id for d in now if d.stale and fingerprint(d) == then[d.id]]
            return verdicts.restore(ws, same, commit="commit" in request.form)

        return redirect(f"/review?cleared={len(shown(live.facade.ask(give)))}", 303)

    return routes
