"""The routes for whoever runs the hub: its health, its metrics and the API's description."""

import time

import prometheus_client as prometheus
from flask import Response, g, request
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.openapi import OpenAPI
from werkzeug.exceptions import Forbidden

from neuro_decisions.hub.database import change_log
from neuro_decisions.hub.database.engine import Database, DatabaseFault
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.grants import EVERY
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.web import replies
from neuro_decisions.hub.web.door import grant
from neuro_decisions.hub_client.wire import API, Shape

_GAUGES = {
    "repositories": "Repositories held.",
    "decisions": "Decisions held.",
    "projection_lag": "At most so many changes are still to reach Qdrant.",
    "projection_up": "1 while search by meaning can be had.",
    "projection_failures": "Failed tries at projecting or searching since this replica started.",
}


def _time_requests(app: OpenAPI, registry: prometheus.CollectorRegistry) -> None:
    seconds = prometheus.Histogram(
        "hub_request_seconds", "Time to answer.", ("route", "status"), registry=registry
    )

    @app.before_request
    def start() -> None:
        g.started = time.monotonic()

    @app.after_request
    def count(response: Response) -> Response:
        taken = time.monotonic() - g.started
        seconds.labels(request.endpoint or "none", response.status_code).observe(taken)
        return response


def upkeep_api(app: OpenAPI, database: Database, keeper: Keeper) -> APIBlueprint:
    routes, registry = (
        APIBlueprint("upkeep", __name__, url_prefix=API),
        prometheus.CollectorRegistry(),
    )
    prometheus.ProcessCollector(registry=registry)
    gauges = [prometheus.Gauge(f"hub_{n}", text, registry=registry) for n, text in _GAUGES.items()]
    _time_requests(app, registry)
    secured = replies.PROTECTED["abp_security"]

    @routes.get("/health", responses={200: replies.HealthReply, 503: replies.HealthReply})
    def health() -> tuple[Shape, int]:
        """Whether it can answer. It can without Qdrant, and not without its database."""
        try:
            with database.reading() as db:
                lag = keeper.lag(change_log.latest(db))
        except DatabaseFault:
            return {"status": "unavailable", "search": "none"}, 503
        search = "keyword" if keeper.fault else "catching_up" if lag else "hybrid"
        return {"status": "ok", "search": search}, 200

    @routes.get("/metrics", security=secured, responses={200: None})
    def metrics() -> Response:
        """For Prometheus."""
        if EVERY not in grant().read:
            raise Forbidden("the metrics count every repository, so they need a token for all")
        with database.reading() as db:
            lens, lag = Lens(db, [EVERY]), keeper.lag(change_log.latest(db))
            values = len(lens.repositories()), lens.total(), lag, not keeper.fault, keeper.failures
        for gauge, value in zip(gauges, values, strict=True):
            gauge.set(value)
        text = prometheus.generate_latest(registry)
        return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")

    @routes.get("/openapi.json", security=secured, responses={200: None})
    def openapi() -> Shape:
        """This description."""
        return app.api_doc

    return routes
