"""Our HTTP client, and one bounded GET for the source documents that a user names."""

import ssl
from collections.abc import Mapping
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx
from httpx_retries import Retry, RetryTransport

from neuro_decisions import __version__
from neuro_decisions.errors import DecisionsError

LARGEST = 500_000
_TIMEOUT = 30
_RETRY = Retry(
    total=3,
    status_forcelist=(409, 429, 500, 502, 503, 504, 529),
    retry_on_exceptions=(httpx.ReadError,),
    backoff_factor=0.25,
    max_backoff_wait=60,
)


class Reply(NamedTuple):
    status: int
    kind: str  # its content type
    charset: str | None
    body: bytes


def client(
    *, proxied: bool = True, retrying: httpx.URL | None = None, retry: Retry = _RETRY
) -> httpx.Client:
    """It follows no redirect. With `retrying`, it is for that address and tries it again."""
    trusted = ssl.create_default_context()  # the system's authorities, a company's among them
    transport = None
    if retrying:  # a client that is given a transport no longer looks for a proxy itself
        direct = not proxied or proxy_bypass(retrying.host)
        proxy = None if direct else getproxies().get(retrying.scheme)
        transport = RetryTransport(httpx.HTTPTransport(trusted, proxy=proxy), retry)
    return httpx.Client(
        headers={"User-Agent": f"neuro-decisions/{__version__}"},
        verify=trusted,
        timeout=_TIMEOUT,
        transport=transport,
        trust_env=proxied,
    )


def body_within(reply: httpx.Response, limit: int) -> bytes | None:
    """None as soon as it is over `limit` bytes."""
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)


def download(
    url: str, limit: int, headers: Mapping[str, str] | None = None, *, retry: bool = False
) -> Reply:
    """The reply, whatever its status. A redirect to another site does not get `Authorization`."""
    try:
        with (
            client(retrying=httpx.URL(url) if retry else None) as session,
            session.stream("GET", url, headers=headers, follow_redirects=True) as reply,
        ):
            if (body := body_within(reply, limit)) is None:
                raise DecisionsError(
                    f"{url} is over {limit:,} bytes; pass a file with the part that matters"
                )
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise DecisionsError(
            f"cannot fetch {url}: {error}; check the address, or save it and pass the file"
        ) from None
    kind = reply.headers.get("Content-Type", "").partition(";")[0].lower()
    return Reply(reply.status_code, kind, reply.charset_encoding, body)
