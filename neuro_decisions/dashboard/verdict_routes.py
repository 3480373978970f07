"""The routes that give verdicts, share them and take them back."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, request
from werkzeug.wrappers import Response

from neuro_decisions.authoring import approval
from neuro_decisions.dashboard.detail import fingerprint
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.notices import Notice, Notices
from neuro_decisions.dashboard.waiting import asked_in
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import INCIDENTAL, INVALIDATED, Decision
from neuro_decisions.model.deeds import accounted
from neuro_decisions.review.queue import drift_of
from neuro_decisions.status import lookup, sharing, suggestions, undo, verdicts

Seen = Mapping[str, str]  # each decision's id, with any mark of what the page showed of it
Action = Callable[[Workspace, Seen], Notice]

_OUR_PAGE = re.compile(r"/(?:(?:decisions|review|folders)[\w/]*)?(?:\?[\w%&=+./~-]*)?", re.ASCII)
_ADDRESS = "text/uri-list"
_GLANCE = 0.5  # seconds of grading, for decisions that an undo has made STALE again


def _commit() -> bool:
    return "commit" in request.form


def _reason() -> str:
    return request.form.get("reason", "")


def _marks(seen: Seen) -> set[str] | None:
    return set(seen.values()) if any(seen.values()) else None


def _refuse_changed(decisions: Iterable[Decision], seen: Seen) -> None:
    for decision in decisions:
        if seen[decision.id] not in ("", fingerprint(decision)):
            which = decision.id if len(seen) > 1 else "It"
            abort(409, f"{which} changed while you were reading. Look at it again.")


def _given(done: str, given: verdicts.GivenVerdicts) -> Notice:
    overruled = [f"overruled: {one} was {what}" for one, what in given.overruled.items() if what]
    local = "Not shared: it holds in this clone only."
    return Notice(done, given.ids, given.commit, (*given.warnings, *overruled), local, "undo")


def _restore(ws: Workspace, seen: Seen) -> Notice:
    _refuse_changed(lookup.load(ws, seen), seen)
    return _given("Restored", verdicts.restore(ws, [*seen], commit=_commit(), reason=_reason()))


def _invalidate(ws: Workspace, seen: Seen) -> Notice:
    # A change to its code is no cause to refuse this, but a form that is sent twice is.
    _refuse_changed((d for d in lookup.load(ws, seen) if d.status == INVALIDATED), seen)
    return _given("Invalidated", verdicts.invalidate(ws, [*seen], _reason(), commit=_commit()))


def _accept(ws: Workspace, seen: Seen) -> Notice:
    given = suggestions.accept(ws, [*seen], commit=_commit(), uids=_marks(seen))
    return _given("Accepted the suggestion for", given)


def _dismiss(ws: Workspace, seen: Seen) -> Notice:
    return Notice("Dismissed the suggestion for", suggestions.dismiss(ws, [*seen]))


def _approve(ws: Workspace, seen: Seen) -> Notice:
    _refuse_changed(lookup.load(ws, seen), seen)
    made = approval.approve(ws, [*seen], commit=_commit())
    local = "Not shared: the change is in your working tree, uncommitted."
    return Notice("Approved", made.ids, made.commit, made.warnings, local, "withdraw")


def _withdraw(ws: Workspace, seen: Seen) -> Notice:
    made = approval.withdraw(ws, [*seen], commit=_commit())
    return Notice("Undid the approval of", made.ids, made.commit, made.warnings)


def _undo(ws: Workspace, seen: Seen) -> Notice:
    made = undo.undo(ws, [*seen], commit=_commit(), tokens=_marks(seen))
    return Notice("Undid the last verdict on", made.ids, made.commit, made.warnings)


def _share(ws: Workspace, seen: Seen) -> Notice:
    given = sharing.share(ws, [*seen])
    return Notice("Committed the verdict on", given.ids, given.commit, given.warnings)


_ACTIONS: dict[str, Action] = {
    "restore": _restore,
    "invalidate": _invalidate,
    "accept": _accept,
    "dismiss": _dismiss,
    "approve": _approve,
    "withdraw": _withdraw,
    "undo": _undo,
    "share": _share,
}


def _named(ws: Workspace, reference: str | None) -> Seen:
    """The one in the address, or else those that were ticked."""
    if reference is not None:
        return {lookup.resolve(ws, reference): request.values.get("seen", "")}
    if not (ticked := [value.partition(":") for value in request.form.getlist("id")]):
        raise DecisionsError("Tick at least one decision.")
    return {lookup.resolve(ws, name): mark for name, _, mark in ticked}


def _aftermath(ws: Workspace, notice: Notice) -> tuple[list[Decision], dict[str, str]]:
    decisions = with_drift(ws.within(_GLANCE), lookup.load(ws, notice.ids), blame=False)
    last = undo.last_verdicts(ws, notice.ids) if notice.undo == "undo" else {}
    return decisions, {one: verdict.token for one, verdict in last.items()}


def writing(live: Live, notices: Notices) -> Blueprint:
    routes = Blueprint("writing", __name__)
    one_at_a_time = threading.Lock()  # so that the second of two requests sees what the first did

    def carry_out(give: Callable[[Workspace], Notice], back: str, *, counted: bool) -> Response:
        """Leads to the next in the queue if the verdict was given there, or else back."""
        with one_at_a_time, accounted():
            notice = live.facade.ask(give)
            decisions, tokens = live.facade.ask(_aftermath, notice)
            live.amend(decisions)
            page = back = back or f"/decisions/{notice.ids[0]}"
            key = notices.keep(notice._replace(tokens=tokens, counted=counted, back=back))
        if notice.undo and (following := request.form.get("next")) is not None:
            waiting = live.board.decisions.get(following)
            page = f"/review/{waiting.id}" if waiting and waiting.stale else "/review"
            page += f"?{urlencode(asked)}" if (asked := asked_in(request.form)) else ""
        page += f"{'&' if '?' in page else '?'}notice={key}"
        # A script would follow a redirect, and so have the page made twice.
        by_script = request.headers.get("Accept") == _ADDRESS
        return Response(page, mimetype=_ADDRESS) if by_script else redirect(page, 303)

    def act(action: Action, reference: str | None = None) -> Response:
        back = request.form.get("back", "")
        if not _OUR_PAGE.fullmatch(back):
            back = "" if reference else "/review"
        counted = len(request.form.getlist("id")) > 1 and not reference
        return carry_out(lambda ws: action(ws, _named(ws, reference)), back, counted=counted)

    for name, action in _ACTIONS.items():
        view = partial(act, action)
        for rule in (f"/decisions/<reference>/{name}", f"/verdicts/{name}"):
            routes.add_url_rule(rule, name, view, methods=["POST"])

    @routes.post("/review/restore-incidental")
    def restore_incidental() -> Response:
        then = {d.id: fingerprint(d) for d in live.board.queue if drift_of(d) == INCIDENTAL}

        def give(ws: Workspace) -> Notice:
            # The board may be behind: a grade holds only for the files that it was given for.
            same = [d.id for d in lookup.load(ws, then) if d.stale and fingerprint(d) == then[d.id]]
            return _restore(ws, dict.fromkeys(same, ""))

        return carry_out(give, "/review", counted=True)

    return routes
