"""The routes that give verdicts."""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, request
from werkzeug.wrappers import Response

from neuro_decisions.dashboard.board import drift_of
from neuro_decisions.dashboard.detail import fingerprint
from neuro_decisions.dashboard.live import Live
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import INCIDENTAL, Decision
from neuro_decisions.status import lookup, verdicts


def _restored(ws: Workspace, ids: Sequence[str]) -> list[Decision]:
    given = verdicts.restore(ws, ids, commit="commit" in request.form)
    return [restored.decision for restored in given]


def writing(live: Live) -> Blueprint:
    routes = Blueprint("writing", __name__)

    def onward(decision: Decision, done: str) -> Response:
        """To the next in the queue if the verdict was given there, or else to the decision."""
        live.amend([decision])
        page = f"/decisions/{decision.id}"
        if (following := request.form.get("next")) is not None:
            waiting = live.board.decisions.get(following)
            page = f"/review/{waiting.id}" if waiting and waiting.stale else "/review"
        return redirect(f"{page}?{done}={decision.id}", 303)

    @routes.post("/decisions/<reference>/restore")
    def restore(reference: str) -> Response:
        def give(ws: Workspace) -> Decision:
            decision = lookup.get(ws, reference)
            if request.form.get("seen", fingerprint(decision)) != fingerprint(decision):
                abort(409, "It changed while you were reading. Look at it again.")
            return _restored(ws, [decision.id])[0]

        return onward(live.ask(give), "restored")

    @routes.post("/decisions/<reference>/invalidate")
    def invalidate(reference: str) -> Response:
        reason, commit = request.form.get("reason", ""), "commit" in request.form
        decision = live.ask(lambda ws: verdicts.invalidate(ws, reference, reason, commit=commit))
        return onward(decision, "invalidated")

    @routes.post("/review/restore-incidental")
    def restore_incidental() -> Response:
        graded = [d for d in live.board.queue if drift_of(d) == INCIDENTAL]

        def give(ws: Workspace) -> list[Decision]:
            # The board may be behind: a grade holds only for the files that it was given for.
            then = {decision.id: fingerprint(decision) for decision in graded}
            now = lookup.load(ws, then)
            return _restored(ws, [d.id for d in now if d.stale and fingerprint(d) == then[d.id]])

        restored = live.ask(give)
        live.amend(restored)
        return redirect(f"/review?cleared={len(restored)}", 303)

    return routes
