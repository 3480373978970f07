"""Requests to a hub, and its refusals as errors."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

import httpx
from httpx_retries import Retry

from neuro_decisions import http
from neuro_decisions.errors import DecisionsError
from neuro_decisions.forges.address import is_loopback
from neuro_decisions.hub_client.address import TOKEN, hub_address, hub_token
from neuro_decisions.hub_client.wire import API, LARGEST_PUBLICATION
from neuro_decisions.model.text import shorten

_LARGEST_ANSWER = 512 << 20
_SECONDS_TO_APPLY = 300
# A publication names the revision that it changes, so sending it twice is safe.
_PATIENCE = Retry(
    total=5, status_forcelist=(429, 502, 503, 504), backoff_factor=0.25, backoff_jitter=0.1
)


class HubRefusal(DecisionsError):
    def __init__(self, status: int, message: str, *, is_absence: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.is_absence = is_absence  # a hub's own 404, and not that of a wrong address


def _refusal(address: str, status: int, body: bytes) -> HubRefusal:
    try:
        shape = json.loads(body)
        said, kind = shorten(str(shape["error"]), 2000), shape["kind"]
    except (ValueError, LookupError, TypeError):
        return HubRefusal(status, f"{address} answered {status}, and not as a hub does")
    message = f"{said}; check {TOKEN}" if status == 401 else said
    return HubRefusal(status, message, is_absence=kind == "unknown")


class HubSession:
    def __init__(self, address: str, client: httpx.Client) -> None:
        self.address, self._client = address, client

    def send(
        self, method: str, route: str, body: object = None, query: Mapping[str, str] | None = None
    ) -> Any:
        content = None if body is None else json.dumps(body, ensure_ascii=False).encode()
        if content and len(content) > LARGEST_PUBLICATION:
            raise DecisionsError(
                f"this would send {len(content) >> 20} MiB, and a hub takes "
                f"{LARGEST_PUBLICATION >> 20}; publish an earlier commit first, and then this one"
            )
        url = f"{self.address}{API}{route}"
        try:
            with self._client.stream(method, url, params=query, content=content) as reply:
                answer = http.body_within(reply, _LARGEST_ANSWER) or b""
        except httpx.HTTPError as error:
            cause = str(error) or "it did not answer in time"
            raise DecisionsError(f"cannot reach the hub at {self.address}: {cause}") from None
        if reply.status_code != 200:
            raise _refusal(self.address, reply.status_code, answer)
        return json.loads(answer)


@contextlib.contextmanager
def hub_session(folder: str, *, patient: bool = False) -> Iterator[HubSession]:
    """A `patient` one, for a job that nobody watches, waits out a restart or a rate limit."""
    address, token = hub_address(folder), hub_token()
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise DecisionsError(f"the hub's address is not valid: {error}") from None
    retrying = url if patient else None
    with http.client(proxied=not is_loopback(url.host), retrying=retrying, retry=_PATIENCE) as made:
        made.headers.update({"Authorization": f"Bearer {token}"})
        made.headers["Content-Type"] = "application/json"
        if patient:
            made.timeout = httpx.Timeout(_SECONDS_TO_APPLY, connect=10)
        yield HubSession(address, made)


@contextlib.contextmanager
def understood(hub: HubSession) -> Iterator[None]:
    """Around the reading of an answer."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DecisionsError(f"{hub.address} did not answer as a hub does ({error})") from None
