"""The routes for a token that may publish the repository in the address."""

from flask_openapi3.blueprint import APIBlueprint

from neuro_decisions.hub.answers.related import conflicts
from neuro_decisions.hub.database import publications
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.rows import rows_of
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.web import replies, schemas
from neuro_decisions.hub.web.door import grant
from neuro_decisions.hub_client.wire import API, Shape

_ROUTE = "/publications/<path:repository>"


def _difference(name: str, body: schemas.Publication) -> publications.Difference:
    """Worked out before the transaction, which is then short."""
    rows = [rows_of(one.model_dump(by_alias=True), name) for one in body.decisions]
    links = None if body.commit_links is None else [one.model_dump() for one in body.commit_links]
    return publications.Difference(
        body.base, body.head, body.ancestors, body.force, rows, body.removed, links
    )


def publishing_api(database: Database, keeper: Keeper) -> APIBlueprint:
    routes = APIBlueprint("publishing", __name__, url_prefix=API, **replies.PROTECTED)

    @routes.get(_ROUTE, responses={200: replies.ManifestReply})
    def manifest(path: schemas.RepositoryPath, query: schemas.ManifestQuery) -> Shape:
        """What the hub holds, for working out a difference."""
        with database.reading() as db:
            return publications.manifest(db, path.repository, query.head)

    @routes.put(_ROUTE, responses={200: replies.PublishReply, 409: replies.Refused})
    def publish(path: schemas.RepositoryPath, body: schemas.Publication) -> Shape:
        """Apply a difference, whole or not at all."""
        name, difference = path.repository, _difference(path.repository, body)
        with database.writing() as db:
            counts = publications.apply(db, name, difference, grant().name)
        keeper.wake()
        with database.reading() as db:
            made = conflicts(Lens(db, (*grant().read, name)), name)
        return {**counts, "conflicts": [conflict.to_json() for conflict in made]}

    @routes.delete("/repositories/<path:repository>", responses={200: replies.RemoveReply})
    def remove(path: schemas.RepositoryPath) -> Shape:
        """Drop a repository, with its decisions and the links that it states."""
        with database.writing() as db:
            removed = publications.remove(db, path.repository)
        keeper.wake()
        return {"removed": removed}

    return routes
