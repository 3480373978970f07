"""Tokens, and the browsers that signed in with one. Only hashes of either are kept."""

import hashlib
import re
import secrets
import time
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from neuro_decisions.errors import DecisionsError
from neuro_decisions.hub.database.tables import sessions, tokens
from neuro_decisions.hub.grants import Grant

SESSION_SECONDS = 14 * 24 * 3600
_PREFIX = "ndh_"  # for the scanners that look for leaked secrets


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _hashed(secret: str) -> str:
    """It has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _grant(row: Any) -> Grant:
    return Grant(row.name, tuple(row.read), tuple(row.publish), row.created, row.hashed)


def issue(db: Connection, grant: Grant) -> str:
    if not re.fullmatch(r"\w[\w.@/ -]{0,99}", grant.name):
        raise DecisionsError("a token's name is up to 100 letters, digits, spaces or any of .@/-")
    if db.scalar(sa.select(tokens.c.name).where(tokens.c.name == grant.name)):
        raise DecisionsError(f"a token is already named {grant.name}; revoke it, or name another")
    token = _PREFIX + secrets.token_urlsafe(32)
    db.execute(tokens.insert(), grant._replace(created=now(), hashed=_hashed(token))._asdict())
    return token


def revoke(db: Connection, name: str) -> None:
    if not db.execute(tokens.delete().where(tokens.c.name == name)).rowcount:
        raise DecisionsError(f"no token is named {name}; `hub token --list` lists them")


def issued(db: Connection) -> list[Grant]:
    return sorted(map(_grant, db.execute(tokens.select())))


def of_token(db: Connection, token: str) -> Grant | None:
    row = db.execute(tokens.select().where(tokens.c.hashed == _hashed(token))).first()
    return _grant(row) if row else None


def of_session(db: Connection, secret: str) -> Grant | None:
    is_live = sessions.c.hashed == _hashed(secret), sessions.c.expires > int(time.time())
    row = db.execute(sa.select(tokens).join(sessions).where(*is_live)).first()
    return _grant(row) if row else None


def open_session(db: Connection, grant: Grant) -> str:
    secret, moment = secrets.token_urlsafe(32), int(time.time())
    db.execute(sessions.delete().where(sessions.c.expires <= moment))
    row = {"hashed": _hashed(secret), "token": grant.hashed, "expires": moment + SESSION_SECONDS}
    db.execute(sessions.insert(), row)
    return secret


def close_session(db: Connection, secret: str) -> None:
    db.execute(sessions.delete().where(sessions.c.hashed == _hashed(secret)))
