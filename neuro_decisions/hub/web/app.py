"""The web application, and every failure as an answer."""

from importlib.resources import files

from flask import Response, g, jsonify, make_response, request
from flask_openapi3.models.info import Info
from flask_openapi3.openapi import OpenAPI
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest, HTTPException

from neuro_decisions import __version__
from neuro_decisions.dashboard.guard import HEADERS
from neuro_decisions.errors import DecisionsError, UnknownDecision
from neuro_decisions.hub.database.engine import Database, DatabaseFault
from neuro_decisions.hub.database.publications import Overtaken
from neuro_decisions.hub.projection.keeper import LOG, Keeper
from neuro_decisions.hub.web.door import doorkeeper, is_api
from neuro_decisions.hub.web.hub_pages import pages
from neuro_decisions.hub.web.publishing_api import publishing_api
from neuro_decisions.hub.web.reading_api import reading_api
from neuro_decisions.hub.web.replies import Refused
from neuro_decisions.hub.web.signing import signing
from neuro_decisions.hub.web.site import HubSite
from neuro_decisions.hub.web.upkeep_api import upkeep_api
from neuro_decisions.model.text import shorten

_MOST_FAULTS = 3


def _refusal(status: int, kind: str, message: str) -> Response:
    if is_api():
        return make_response(jsonify(error=message, kind=kind), status)
    if "grant" not in g:  # the page's styles would be refused too
        return Response(f"{message}\n", status, mimetype="text/plain")
    heading = "No such decision" if kind == "unknown" else kind.replace("_", " ").capitalize()
    page = HubSite(g.grant.name).render("error", heading=heading, message=message)
    return make_response(page, status)


def _invalid(error: ValidationError) -> Response:
    faults = (
        f"{shorten('.'.join(map(str, fault['loc'])), 80) or 'the body'}: "
        + fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()[:_MOST_FAULTS]
    )
    return _refusal(422, "invalid", f"the hub refuses this request: {'; '.join(faults)}")


def _require_json() -> None:
    """The validator would say of any body that it cannot parse only that it is no object."""
    if is_api() and request.method in ("POST", "PUT") and request.endpoint:
        try:
            is_object = isinstance(request.get_json(silent=True), dict)
        except RecursionError:
            is_object = False
        if not is_object:
            raise BadRequest("the body must be a JSON object, sent as application/json")


def _explain_failures(app: OpenAPI) -> None:
    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        kind = error.name.lower().replace(" ", "_")
        response = _refusal(error.code or 500, kind, error.description or error.name)
        response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
        return response

    @app.errorhandler(DecisionsError)
    def failed(error: DecisionsError) -> Response:
        if isinstance(error, DatabaseFault):
            LOG.error("%s", error)  # it may name a host or a user
            return _refusal(503, "unavailable", "the hub cannot use its database; try again")
        if isinstance(error, Overtaken):
            return _refusal(409, "overtaken", str(error))
        if isinstance(error, UnknownDecision):
            return _refusal(404, "unknown", str(error))
        return _refusal(400, "refused", str(error))


def hub_application(database: Database, keeper: Keeper, rate: int) -> OpenAPI:
    app = OpenAPI(
        __package__ or "",
        info=Info(title="neuro-decisions hub", version=__version__),
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        validation_error_model=Refused,
        validation_error_callback=_invalid,
        doc_ui=False,
        static_folder=str(files("neuro_decisions.dashboard") / "static"),
    )
    app.register_api(upkeep_api(app, database, keeper))
    app.before_request(doorkeeper(database, rate))
    app.before_request(_require_json)
    app.register_api(reading_api(database, keeper))
    app.register_api(publishing_api(database, keeper))
    app.register_blueprint(signing(database))
    app.register_blueprint(pages(database, keeper))
    _explain_failures(app)

    @app.after_request
    def restrict(response: Response) -> Response:
        for header, value in (HEADERS | {"Cache-Control": "no-store"}).items():
            response.headers.setdefault(header, value)
        return response

    return app
