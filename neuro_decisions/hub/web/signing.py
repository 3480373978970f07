"""Signing a browser in with a token, and out."""

import base64
import hashlib
import re
from importlib.resources import files

from flask import Blueprint, make_response, redirect, request
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import Forbidden

from neuro_decisions.hub.database import tokens
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.web.door import COOKIE
from neuro_decisions.hub.web.site import HUB_TEMPLATES

# Within the page, as no other address answers before signing in.
_STYLE = (files("neuro_decisions.dashboard") / "static" / "frame.css").read_text("utf-8")
_POLICY = (
    "default-src 'none'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    f"style-src 'sha256-{base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()}'"
)


def _following() -> str:
    """Only a page of this site."""
    asked = request.values.get("next", "")
    return asked if re.fullmatch(r"/(?!/)[^\\\0- \x7f]*", asked) else "/"


def _form(problem: str = "", status: int = 200) -> Response:
    page = HUB_TEMPLATES.get_template("sign_in.html")
    text = page.render(style=Markup(_STYLE), following=_following(), problem=problem)
    return make_response(text, status, {"Content-Security-Policy": _POLICY})


def _refuse_another_site() -> None:
    """A proxy may change `Host`, so the browser's own word goes first."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    is_ours = origin is None or origin.partition("://")[2].lower() == request.host.lower()
    if not (site == "same-origin" if site else is_ours):
        raise Forbidden("the hub takes no form from another site")


def signing(database: Database) -> Blueprint:
    routes = Blueprint("signing", __name__)

    @routes.get("/sign-in")
    def form() -> Response:
        return _form()

    @routes.post("/sign-in")
    def sign_in() -> Response:
        _refuse_another_site()
        with database.reading() as db:
            found = tokens.of_token(db, request.form.get("token", "").strip())
        if not found:
            return _form("The hub knows no such token.", 401)
        if not found.read:
            return _form("That token may only publish.", 403)
        with database.writing() as db:
            secret = tokens.open_session(db, found)
        response = redirect(_following(), 303)
        is_secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(
            COOKIE, secret, tokens.SESSION_SECONDS, secure=is_secure, httponly=True, samesite="Lax"
        )
        return response

    @routes.post("/sign-out")
    def sign_out() -> Response:
        _refuse_another_site()
        with database.writing() as db:
            tokens.close_session(db, request.cookies.get(COOKIE, ""))
        response = redirect("/sign-in", 303)
        response.delete_cookie(COOKIE)
        return response

    return routes
