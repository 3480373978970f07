"""One bounded HTTP GET, for the source documents that a user names."""

from __future__ import annotations

import http.client
import urllib.error
import urllib.request
from collections.abc import Mapping
from email.message import Message
from typing import NamedTuple

from neuro_decisions import __version__
from neuro_decisions.errors import DecisionsError

LARGEST = 500_000
TIMEOUT = 30


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


def download(url: str, headers: Mapping[str, str] | None = None, limit: int = LARGEST) -> Reply:
    """The reply, whatever its status. `headers` are not sent on to where a redirect leads."""
    try:
        request = urllib.request.Request(
            url, headers={"User-Agent": f"neuro-decisions/{__version__}"}
        )
        for name, value in (headers or {}).items():
            request.add_unredirected_header(name, value)
        try:
            response = urllib.request.urlopen(request, timeout=TIMEOUT)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            reply = Reply(response.status, response.headers, response.read(limit + 1))
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise DecisionsError(
            f"cannot fetch {url}: {cause}; check the address, or save it and pass the file"
        ) from None
    if len(reply.body) > limit:
        raise DecisionsError(
            f"{url} is over {limit:,} bytes; pass a file with the part that matters"
        )
    return reply
