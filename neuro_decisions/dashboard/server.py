"""The web application, and the server on loopback that runs it."""

import errno
import logging
import os
import secrets
import socket
import sys
from collections.abc import Callable
from typing import Any

from flask import Flask, request
from waitress import wasyncore
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from neuro_decisions.dashboard.guard import guard
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.notices import Notices
from neuro_decisions.dashboard.page_routes import MOST_STREAMS, reading
from neuro_decisions.dashboard.pages import Pages
from neuro_decisions.dashboard.review_routes import reviewing
from neuro_decisions.dashboard.verdict_routes import writing
from neuro_decisions.errors import DecisionsError, PartlyDone, StoreError, UnknownDecision

HOST = "127.0.0.1"
_LARGEST_FORM = 1 << 20


def application(live: Live) -> Flask:
    app = Flask(__package__ or "")
    token, notices = secrets.token_urlsafe(), Notices()

    def pages() -> Pages:
        version = live.version  # first: a page that is newer than it claims only refreshes once
        notice = notices.get(request.args.get("notice", ""))
        return Pages(live.board, token=token, version=version, notice=notice)

    guard(app, token)
    app.register_blueprint(reading(live, pages))
    app.register_blueprint(reviewing(live, pages))
    app.register_blueprint(writing(live, notices))

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[str, int]:
        return pages().error(error.name, error.description or ""), error.code or 500

    @app.errorhandler(DecisionsError)
    @app.errorhandler(OSError)
    def failed(error: Exception) -> tuple[str, int]:
        if isinstance(error, UnknownDecision):
            return pages().error("No such decision", str(error)), 404
        if isinstance(error, PartlyDone):
            return pages().error("Partly done", str(error)), 503
        if isinstance(error, DecisionsError) and not isinstance(error, StoreError):
            return pages().error("Refused", str(error)), 400
        return pages().error("The store cannot be read", str(error)), 503

    return app


def listen(port: int, *, or_any: bool, host: str = HOST) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if or_any and error.errno == errno.EADDRINUSE:
            return socket.create_server((host, 0), family=family)
        if error.errno == errno.EADDRNOTAVAIL or (error.errno or 0) < 0:
            raise DecisionsError(f"cannot listen on {host}: it is not this machine") from None
        cause = os.strerror(error.errno or 0).lower()
        raise DecisionsError(
            f"cannot listen on port {port}: {cause}. Choose another, or any with --port 0"
        ) from None


def serve(live: Live, listening: socket.socket, announce: Callable[[str], None]) -> None:
    """Returns only by KeyboardInterrupt."""
    logging.getLogger("waitress").setLevel(logging.ERROR)  # it would remark on each closed tab
    # SQLite gives up the interpreter at each row, and a busy thread would keep it for 5 ms.
    sys.setswitchinterval(0.0005)
    connections: dict[int, Any] = {}
    server = create_server(
        application(live),
        map=connections,
        sockets=[listening],
        threads=MOST_STREAMS + 8,
        channel_request_lookahead=1,  # lets a stream learn that its reader has gone
        max_request_body_size=_LARGEST_FORM,
        ident="neuro-decisions",
    )
    try:
        with live:
            announce(f"http://{HOST}:{listening.getsockname()[1]}/")
            # Its own `run` would wait for the open streams before `live` had ended them.
            wasyncore.loop(timeout=1, map=connections, use_poll=True)
    finally:
        server.task_dispatcher.shutdown()  # lets a verdict that is under way finish
