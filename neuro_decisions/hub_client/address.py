"""Where the hub is, and what this repository is called there. No committed file has a say."""

import os
from urllib.parse import urlsplit

from neuro_decisions.errors import DecisionsError
from neuro_decisions.forges.address import is_loopback, origin_path
from neuro_decisions.git.config import value_in
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.hub_client.wire import repository_name

ADDRESS, TOKEN = "NEURO_DECISIONS_HUB", "NEURO_DECISIONS_HUB_TOKEN"
INSECURE = "NEURO_DECISIONS_HUB_INSECURE"


def hub_address(folder: str) -> str:
    """No message repeats what was given, as it may hold a secret."""
    given = os.environ.get(ADDRESS, "").strip() or value_in(folder, "decisions.hub")
    if not given:
        raise DecisionsError(
            f"no hub is named; set {ADDRESS}, or run: git config decisions.hub https://HOST"
        )
    try:
        parts = urlsplit(given)
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or parts.query or parts.fragment:
        raise DecisionsError("the hub's address must be of the form https://HOST[:PORT]")
    if "@" in given:
        raise DecisionsError(
            f"the hub's address may hold no credentials; the token goes in {TOKEN}"
        )
    if parts.scheme == "http" and not is_loopback(host) and os.environ.get(INSECURE) != "1":
        raise DecisionsError(
            f"the token would travel in the clear to {host}; use https, or set {INSECURE}=1"
        )
    return given.rstrip("/")


def hub_token() -> str:
    token = os.environ.get(TOKEN, "").strip()
    if not token:
        raise DecisionsError(f"{TOKEN} is not set; whoever runs the hub makes one with `hub token`")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise DecisionsError(f"{TOKEN} holds more than a token; set it to just what was printed")
    return token


def own_name(repository: Worktree) -> str | None:
    """From origin's address, where that gives one."""
    try:
        return repository_name(origin_path(repository) or "")
    except DecisionsError:
        return None
