"""The routes for a token that may read."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from flask_openapi3.blueprint import APIBlueprint

from neuro_decisions.dashboard.places import from_the_top
from neuro_decisions.errors import UnknownDecision
from neuro_decisions.hub.answers import related
from neuro_decisions.hub.answers.search import linked, search
from neuro_decisions.hub.answers.why import why
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import Criteria, Strainer
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.web import replies, schemas
from neuro_decisions.hub.web.door import grant
from neuro_decisions.hub_client.wire import API, Shape
from neuro_decisions.recall.rendering import Match


def _found(
    matches: Sequence[Match], more: int, mode: str, note: str, via: Mapping[str, Shape]
) -> Shape:
    decisions = [
        match.decision.to_json()
        | {"matched": match.because, "conflict": match.conflict or None}
        | {"via": via.get(match.decision.reference)}
        for match in matches
    ]
    return {"decisions": decisions, "more": more, "mode": mode, "note": note or None}


def _seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


def _wanted(asked: schemas.SearchAsked) -> Criteria:
    return Criteria(
        *(asked.statuses, asked.repositories, from_the_top(asked.path), asked.author),
        *(_seconds(asked.since), _seconds(asked.until), asked.source or ""),
    )


def reading_api(database: Database, keeper: Keeper) -> APIBlueprint:
    routes = APIBlueprint("reading", __name__, url_prefix=API, **replies.PROTECTED)

    @contextlib.contextmanager
    def looking() -> Iterator[Lens]:
        with database.reading() as db:
            yield Lens(db, grant().read)

    @routes.post("/search", responses={200: replies.SearchReply})
    def searching(body: schemas.SearchAsked) -> Shape:
        """Search by word and by meaning; with no text, list the newest."""
        end = body.offset + body.limit
        with looking() as lens:
            found = search(keeper, Strainer(lens, _wanted(body)), body.text, body.mode, end + 1)
            names = found.names[body.offset : end]
            via = linked(lens, names, body.depth, body.statuses)
            matches = [Match(one._replace(loose=found.loose)) for one in lens.load(names)]
            matches += map(Match, lens.load(via))
        return _found(matches, len(found.names[end:]), found.mode, found.note, via)

    @routes.post("/why", responses={200: replies.SearchReply})
    def asking_why(body: schemas.WhyAsked) -> Shape:
        """The decisions in force about what a question names, or else describes."""
        with looking() as lens:
            wanted = Criteria(repositories=body.repositories)
            return _found(*why(keeper, lens, wanted, body.text, body.home, body.limit), {})

    @routes.post("/show", responses={200: replies.ShowReply})
    def show(body: schemas.ShowAsked) -> Shape:
        """One decision of any status."""
        with looking() as lens:
            found = related.resolve(lens, body.reference, body.home)
            card = related.surroundings(lens, found).card
            return {"decision": found.to_json(), "card": card.to_json()}

    @routes.post("/impact", responses={200: replies.ImpactReply})
    def impact(body: schemas.ImpactAsked) -> Shape:
        """What leans on a decision, in any repository."""
        with looking() as lens:
            return related.impact(lens, body.reference, body.depth, body.home).to_json()

    @routes.get("/conflicts", responses={200: replies.ConflictsReply})
    def conflicts() -> Shape:
        """The links between repositories that dangle, or would retire a decision."""
        with looking() as lens:
            found = related.conflicts(lens)
            named = lens.load(name for conflict in found for name in conflict.decisions)
        return {
            "conflicts": [c.to_json() for c in found],
            "decisions": [d.to_json() for d in named],
        }

    @routes.get("/repositories", responses={200: replies.RepositoriesReply})
    def repositories() -> Shape:
        """Those that this token may read."""
        with looking() as lens:
            return {"repositories": [*lens.repositories().values()]}

    @routes.get("/repositories/<path:repository>", responses={200: replies.PullReply})
    def pull(path: schemas.RepositoryPath, query: schemas.PullQuery) -> Shape:
        """All the decisions of one repository."""
        with looking() as lens:
            if not (held := lens.repositories().get(path.repository)):
                raise UnknownDecision(f"the hub has no {path.repository} that this token may read")
            is_current = held["revision"] == query.unless
            return held | {"decisions": None if is_current else lens.all_of(path.repository)}

    return routes
