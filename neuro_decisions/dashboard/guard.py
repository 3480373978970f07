"""Keeping other web sites from reading the dashboard, or writing through it."""

import hmac
import re

from flask import Flask, Response, request

from neuro_decisions.dashboard.markup import POLICY

# Any port, as a tunnel may change it. A site that rebinds its own name to loopback fails this.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE | re.ASCII)
HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _objection(token: str) -> str | None:
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host):
        return "The dashboard answers only to 127.0.0.1 and localhost."
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}".lower():
        return "The dashboard answers no request from another site."
    if request.method in ("GET", "HEAD"):
        return None
    if not hmac.compare_digest(request.form.get("token", "").encode(), token.encode()):
        return "The token is missing or out of date. Reload the page, and try again."
    return None


def guard(app: Flask, token: str) -> None:
    @app.before_request
    def refuse() -> Response | None:
        # In plain text: a page would show the repository's name to whoever was refused.
        objection = _objection(token)
        return Response(f"{objection}\n", 403, mimetype="text/plain") if objection else None

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
