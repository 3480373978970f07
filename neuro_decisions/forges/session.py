"""Requests to one forge's API: the token, paging, rate limits and retries."""

import contextlib
import email.utils
import json
import os
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import httpx

from neuro_decisions import http
from neuro_decisions.forges.address import is_loopback
from neuro_decisions.forges.failures import (
    Forbidden,
    ForgeError,
    NotOnForge,
    RateLimited,
    ReadOnlyToken,
    Unconfirmed,
)
from neuro_decisions.model.text import printable, shorten

Json = Any

LARGEST_REPLY = 50_000_000
MOST_PAGES = 1000
PATIENCE = 90  # seconds of waiting for rate limits, in all
_UNSAID_WAIT = 60  # what GitHub asks for when a limit names no time
_PAUSES = (0.25, 1.0)  # before each new try
_MOST_TRIES = 8
_BRIEF_TIMEOUT = 3
_CHECK = "check decisions.forge, and any proxy or login page in between"
_PASSING = (500, 502, 503, 504)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)


class _ApiReply(NamedTuple):
    head: httpx.Response
    body: bytes


def _token(variables: tuple[str, ...]) -> tuple[str, str]:
    """The first variable that is set, and its value."""
    for name in variables:
        if token := os.environ.get(name, "").strip():
            if not re.fullmatch(r"[!-~]+", token):
                raise ForgeError(f"{name} is no token: it has a space or an odd character in it")
            return name, token
    return variables[0], ""


def _asked_wait(reply: _ApiReply) -> float | None:
    """The seconds until a rate limit ends, if that is what refused the request."""
    status, headers = reply.head.status_code, reply.head.headers
    spent = "0" in (headers.get("x-ratelimit-remaining"), headers.get("ratelimit-remaining"))
    after = headers.get("retry-after", "")
    if status != 429 and not (status == 403 and (spent or after or b"rate limit" in reply.body)):
        return None
    if re.fullmatch(r"[0-9]{1,9}", after):
        return int(after)
    with contextlib.suppress(ValueError, OverflowError):
        return email.utils.parsedate_to_datetime(after).timestamp() - time.time()
    reset = headers.get("x-ratelimit-reset") or headers.get("ratelimit-reset", "")
    if spent and re.fullmatch(r"[0-9]{1,10}", reset):
        return int(reset) - time.time() + 1
    return _UNSAID_WAIT


class ApiSession:
    def __init__(
        self, root: str, variables: tuple[str, ...], headers: dict[str, str], brief: bool
    ) -> None:
        self.variable, self._token = _token(variables)
        try:
            self._root = httpx.URL(f"{root}/")
        except httpx.InvalidURL as error:
            raise ForgeError(f"{root} is no address: {error}") from None
        self._host = self._root.netloc.decode()
        self._patience: float = 0 if brief else PATIENCE
        self._pauses = () if brief else _PAUSES
        try:  # a proxy would be handed loopback's token in clear
            self._client = http.client(proxied=not is_loopback(self._root.host))
        except (ImportError, ValueError, httpx.InvalidURL):  # its words may hold a password
            raise ForgeError(
                "cannot use https_proxy, http_proxy, all_proxy or no_proxy as they are set; "
                "a SOCKS proxy needs: pip install 'httpx[socks]'"
            ) from None
        if brief:
            self._client.timeout = httpx.Timeout(_BRIEF_TIMEOUT)
        self._client.headers.update({"Accept": "application/json", **headers})
        if self._token:
            self._client.headers["Authorization"] = f"Bearer {self._token}"

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def close(self) -> None:
        self._client.close()

    def get(self, path: str, **query: str | int) -> Json:
        return self._json(self._request("GET", self._url(path, query)))

    def look_up(self, path: str, question: Json) -> Json:
        """A POST that changes nothing."""
        return self._json(self._request("POST", self._url(path, {}), question))

    def pages(self, path: str, key: str | None = None, /, **query: str | int) -> Iterator[Json]:
        """Each item of a list, or of the list under `key`. A page is fetched when it is reached."""
        url, seen = self._url(path, query), set[httpx.URL]()
        while url not in seen and len(seen) < MOST_PAGES:
            seen.add(url)
            reply = self._request("GET", url)
            page = self._json(reply)
            items = page[key] if key else page
            if not isinstance(items, list | None):
                raise ForgeError(f"{self._host} did not answer {url.path} with a list; {_CHECK}")
            yield from items or ()
            if not items or not (link := reply.head.links.get("next")):
                return
            # Only its query is taken: behind a proxy, a forge often links to another name for it.
            url = reply.head.url.copy_with(params=link["url"].partition("?")[2])
        raise ForgeError(f"{self._host} lists {url.path} without end; gave up at page {len(seen)}")

    def write(self, method: str, path: str, content: Json) -> Json:
        if not self._token:
            raise ReadOnlyToken(f"writing to {self._host} needs a token; set {self.variable}")
        return self._json(self._request(method, self._url(path, {}), content, writing=True))

    def _url(self, path: str, query: dict[str, str | int]) -> httpx.URL:
        return self._root.join(path).copy_merge_params(query)

    def _send(self, method: str, url: httpx.URL, content: Json) -> _ApiReply:
        # In ASCII: Gitea 1.25 garbles a character that its buffer's end cuts in two.
        sent = None if content is None else json.dumps(content, ensure_ascii=True)
        headers = {"Content-Type": "application/json"} if sent else {}
        with self._client.stream(method, url, content=sent, headers=headers) as head:
            if (body := http.body_within(head, LARGEST_REPLY)) is None:
                raise ForgeError(f"{self._host} sent over {LARGEST_REPLY:,} bytes for {url.path}")
        return _ApiReply(head, body)

    def _request(
        self, method: str, url: httpx.URL, content: Json = None, *, writing: bool = False
    ) -> _ApiReply:
        pauses = list(self._pauses)
        for _ in range(_MOST_TRIES):
            try:
                reply = self._send(method, url, content)
            except httpx.HTTPError as error:
                cause = f"cannot reach {self._host}: {self._safe(str(error) or repr(error))}"
                arrived = not isinstance(error, _NEVER_SENT)
                if isinstance(error, httpx.TimeoutException):
                    pauses.clear()  # that was wait enough
            else:
                if reply.head.is_success:
                    return reply
                if reply.head.has_redirect_location:
                    url = self._redirected(method, url, reply.head)
                    continue
                if (seconds := _asked_wait(reply)) is not None:
                    self._wait(max(seconds, 1))
                    continue
                if reply.head.status_code not in _PASSING:
                    raise self._refusal(url, reply, writing)
                cause, arrived = f"{self._host} failed at {url.path} ({self._said(reply)})", True
            if writing and arrived and method == "POST":  # the others can be repeated
                raise Unconfirmed(cause)
            if not pauses:
                raise (Unconfirmed if writing and arrived else ForgeError)(cause)
            time.sleep(pauses.pop(0))
        raise ForgeError(f"{self._host} redirected or put off {url.path} {_MOST_TRIES} times")

    def _redirected(self, method: str, url: httpx.URL, head: httpx.Response) -> httpx.URL:
        """A renamed repository is followed, on this host alone."""
        target = url.join(head.headers["location"])
        if (target.scheme, target.netloc) != (url.scheme, url.netloc):
            elsewhere = self._safe(f"{target.scheme}://{target.netloc.decode()}")
            raise ForgeError(
                f"{self._host} redirects to {elsewhere}, where the token is not sent; "
                "if the forge has moved, correct origin or decisions.forge"
            )
        if method != "GET" and head.status_code == 303:
            raise Unconfirmed(f"{self._host} answered a write to {url.path} with a redirect")
        return target

    def _wait(self, seconds: float) -> None:
        if seconds > self._patience:
            until = datetime.fromtimestamp(time.time() + min(seconds, 1e9), UTC)
            hint = "" if self._token else f", or set {self.variable} for a higher limit"
            raise RateLimited(
                f"the rate limit of {self._host} is reached; "
                f"try again after {until:%Y-%m-%d %H:%M:%S} UTC{hint}"
            )
        self._patience -= seconds
        time.sleep(seconds)

    def _refusal(self, url: httpx.URL, reply: _ApiReply, writing: bool) -> ForgeError:
        status, said, where = reply.head.status_code, self._said(reply), f"{self._host}{url.path}"
        if status in (401, 403) and not self._token:
            return Forbidden(f"{where} needs a token ({said}); set {self.variable}")
        if status == 401:
            return ForgeError(f"{self._host} rejects {self.variable} ({said}); has it expired?")
        # What we write to has just been read. GitHub answers 404 to one who may not change it.
        if writing and status in (403, 404):
            return ReadOnlyToken(f"{self.variable} may not write to {where} ({said})")
        if status == 403:
            return Forbidden(f"{self.variable} may not read {where} ({said})")
        if status in (404, 410):
            hint = f"{self.variable} may not see it" if self._token else f"it needs {self.variable}"
            return NotOnForge(f"{where} does not exist, or {hint}")
        return ForgeError(f"{where} refused the request ({said})")

    def _said(self, reply: _ApiReply) -> str:
        words = reply.head.reason_phrase
        with contextlib.suppress(ValueError, AttributeError, RecursionError):
            body = json.loads(reply.body)
            parts = map(body.get, ("message", "error", "error_description", "errors"))
            words = "; ".join(str(part) for part in parts if part) or words
        status = str(reply.head.status_code)
        return f"{status} {self._safe(words).removeprefix(status).strip()}"

    def _safe(self, text: str) -> str:
        """A server's words, which may quote the request."""
        hidden = text.replace(self._token, "***") if self._token else text
        return printable(shorten(" ".join(hidden.split()), 300))

    def _json(self, reply: _ApiReply) -> Json:
        try:
            return json.loads(reply.body)
        except (ValueError, RecursionError):
            raise ForgeError(
                f"{self._host} did not answer {reply.head.url.path} with JSON; {_CHECK}"
            ) from None
