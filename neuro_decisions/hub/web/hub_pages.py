"""The routes of the list, its search, and a decision."""

from flask import Blueprint, request

from neuro_decisions.dashboard import drawing
from neuro_decisions.dashboard.detail import Detail
from neuro_decisions.dashboard.filters import Selection, as_facets, read_selection, statuses_of
from neuro_decisions.dashboard.pages import PAGE, nearest_page
from neuro_decisions.dashboard.places import from_the_top
from neuro_decisions.dashboard.timeline import timeline_of
from neuro_decisions.errors import DecisionsError
from neuro_decisions.hub.answers import related
from neuro_decisions.hub.answers.search import Ranked, search
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import Criteria, Strainer
from neuro_decisions.hub.database.tallies import Tally
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.web.door import grant
from neuro_decisions.hub.web.site import HubSite
from neuro_decisions.hub_client.wire import LONGEST_QUESTION
from neuro_decisions.model.decision import STATUSES
from neuro_decisions.review.item import Excerpt, Item
from neuro_decisions.search.query import HYBRID

_BEST_MATCHES, _NEWEST_BY_PATH = 100, 2_000


def _pool(keeper: Keeper, lens: Lens, s: Selection) -> Ranked:
    """What a text or a path finds, with some of other statuses for the counts beside the list."""
    repositories = [s.repository.lower()] if s.repository else []
    wanted = Criteria(statuses_of(s), repositories, from_the_top(s.path), s.author, source=s.source)
    most = _BEST_MATCHES if s.q else _NEWEST_BY_PATH
    found = search(keeper, Strainer(lens, wanted), s.q, HYBRID, most)
    of_any_status, others = Strainer(lens, wanted._replace(statuses=STATUSES)), []
    if unwanted := {*STATUSES} - {*wanted.statuses}:
        wider = search(keeper, of_any_status, s.q, HYBRID, most)
        others = Strainer(lens, Criteria(unwanted)).admitted(wider.names)
    named = related.named_by(lens, s.q, None) if len(s.q.split()) == 1 else []
    first = of_any_status.admitted(named)
    cut = f"these are the newest {most:,} about that path" if len(found.names) == most else ""
    note = found.note or ("" if s.q else cut)
    return found._replace(names=[*dict.fromkeys((*first, *found.names, *others))], note=note)


def _refuse_odd(*given: str) -> None:
    if any(len(text) > LONGEST_QUESTION or "\0" in text for text in given):
        raise DecisionsError(f"an address may hold {LONGEST_QUESTION:,} characters, and no NUL")


def pages(database: Database, keeper: Keeper) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def decisions() -> str:
        selection = read_selection(request.args)
        _refuse_odd(*selection)
        with database.reading() as db:
            lens = Lens(db, grant().read)
            found = _pool(keeper, lens, selection) if selection.q or selection.path else None
            tally = Tally(lens, selection, found.names if found else None)
            counts, days, total = tally.tallied()
            page, start = nearest_page(request.args.get("page", 1, type=int), total)
            listed = [*lens.repositories(), *filter(None, [selection.repository])]
            return HubSite(grant().name).render(
                "decisions",
                selection=selection,
                rows=lens.load(tally.names(start, PAGE)),
                total=total,
                loose=bool(found and found.loose),
                note=found.note if found else "",
                page=page,
                start=start,
                counts=as_facets(counts),
                timeline=timeline_of(days),
                repositories=[*dict.fromkeys(listed)],
            )

    @routes.get("/decisions/<path:repository>/<reference>")
    def decision(repository: str, reference: str) -> str:
        _refuse_odd(repository, reference)
        with database.reading() as db:
            lens = Lens(db, grant().read)
            shown = related.resolve(lens, f"{repository}#{reference}", None)
            card, edges, around = related.surroundings(lens, shown)
            drawn = drawing.draw(shown.reference, edges, around)
            changed = shown.stale.files if shown.stale else ()
            item = Item(shown, other_files=[Excerpt(path, path, "", ()) for path in changed])
            detail = Detail(shown, card.rows(), item, [], drawn)
            return HubSite(grant().name, lens).render("decision", detail=detail)

    return routes
