"""Who is asking, and whether they may. It comes before any route, and before a body is read."""

import math
import time
from collections.abc import Callable
from urllib.parse import urlencode

from flask import g, redirect, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, RequestEntityTooLarge, TooManyRequests, Unauthorized

from neuro_decisions.hub.database import tokens
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.grants import Grant, covers
from neuro_decisions.hub_client.wire import LARGEST_PUBLICATION, LARGEST_QUESTION
from neuro_decisions.model.text import shorten

COOKIE = "neuro-decisions-hub"

_OPEN = ("upkeep.health", "signing.form", "signing.sign_in")
_OF_PUBLISHERS = "publishing"  # the blueprint


def is_api() -> bool:
    return request.path.startswith("/api/")


def grant() -> Grant:
    found: Grant = g.grant
    return found


def _bearer() -> str | None:
    given = request.authorization
    return (given.token or "") if given and given.type == "bearer" else None


def _identified(database: Database) -> Grant | None:
    """A browser's cookie opens the pages and never the API, so no other site can use it there."""
    token, secret = _bearer(), None if is_api() else request.cookies.get(COOKIE)
    if not (token or secret):
        return None
    with database.reading() as db:
        return tokens.of_token(db, token) if token else tokens.of_session(db, secret or "")


def _bound_the_body() -> None:
    is_publication = request.method == "PUT" and request.blueprint == _OF_PUBLISHERS
    request.max_content_length = largest = (
        LARGEST_PUBLICATION if is_publication else LARGEST_QUESTION
    )
    if (request.content_length or 0) > largest:
        raise RequestEntityTooLarge(f"this request may be {largest >> 10:,} KiB at most")


def _authorise(found: Grant) -> None:
    if request.blueprint == _OF_PUBLISHERS:
        name = str((request.view_args or {})["repository"]).lower()
        if not covers(found.publish, name):
            raise Forbidden(f"the token {found.name} may not publish {shorten(name, 80)}")
    elif not found.read and request.endpoint != "upkeep.openapi":
        raise Forbidden(f"the token {found.name} may only publish; reading takes one with --read")


def doorkeeper(database: Database, rate: int) -> Callable[[], Response | None]:
    limiter, limit = FixedWindowRateLimiter(MemoryStorage()), RateLimitItemPerMinute(rate)

    def admit() -> Response | None:
        if request.endpoint in _OPEN:
            _bound_the_body()
            return None
        if not (found := _identified(database)):
            if is_api() or _bearer() is not None:
                said = "the hub knows no such token" if _bearer() else "this needs a bearer token"
                raise Unauthorized(said, www_authenticate=WWWAuthenticate("bearer"))
            back = request.full_path.rstrip("?") if request.method == "GET" else "/"
            return redirect(f"/sign-in?{urlencode({'next': back})}", 303)
        g.grant = found
        if request.endpoint != "static" and not limiter.hit(limit, found.hashed):
            wait = math.ceil(limiter.get_window_stats(limit, found.hashed).reset_time - time.time())
            said = f"a token may make {rate:,} requests a minute; try again in {max(wait, 1)} s"
            raise TooManyRequests(said, retry_after=max(wait, 1))
        _bound_the_body()
        _authorise(found)
        return None

    return admit
