"""What the hub holds of a repository, and changing it: whole, and only from a known revision."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from neuro_decisions.errors import DecisionsError, UnknownDecision
from neuro_decisions.hub.database import change_log
from neuro_decisions.hub.database.engine import batches
from neuro_decisions.hub.database.keywords import add_words
from neuro_decisions.hub.database.rows import DecisionRows, link_row
from neuro_decisions.hub.database.tables import bodies, decisions, links, repositories, terms
from neuro_decisions.hub.database.tokens import now
from neuro_decisions.hub_client.wire import MOST_DECISIONS, Shape, digest


class Overtaken(DecisionsError):
    """Another job has published since this one looked."""


class Difference(NamedTuple):
    base: str | None
    head: str
    ancestors: Sequence[str]
    force: bool
    decisions: Sequence[DecisionRows]
    removed: Sequence[str]  # ids
    commit_links: Sequence[Shape] | None  # None leaves them as they are


def _digests(db: Connection, name: str) -> dict[str, Any]:
    """Each of a repository's decisions, with its `digest` and its `projected`."""
    columns = sa.select(decisions.c.name, decisions.c.digest, decisions.c.projected)
    return {row.name: row for row in db.execute(columns.where(decisions.c.repository == name))}


def _row(db: Connection, name: str) -> Any:
    return db.execute(repositories.select().where(repositories.c.name == name)).first()


def manifest(db: Connection, name: str, head: str | None) -> Shape:
    """`head` is that of the job which asks."""
    held, digests = _row(db, name), _digests(db, name)
    return {
        **{key: held and getattr(held, key) for key in ("revision", "head", "commit_links")},
        "newer": bool(held and head in held.ancestors.split()),
        "digests": {one.partition("#")[2]: row.digest for one, row in digests.items()},
    }


def _claim(db: Connection, name: str, difference: Difference, publisher: str) -> None:
    """Takes the repository's row, and so keeps out every other job until the commit."""
    overtaken = Overtaken(f"{name} was published meanwhile; ask what the hub holds, and send again")
    values = {
        "head": difference.head,
        "ancestors": " ".join(difference.ancestors),
        "revision": secrets.token_hex(16),
        "published": now(),
        "publisher": publisher,
    }
    if difference.base is None:
        empty = {"name": name, "total": 0, "commit_links": digest([])}
        try:
            db.execute(repositories.insert(), values | empty)
        except sa.exc.IntegrityError:
            raise overtaken from None
        return
    held = _row(db, name)
    if held and difference.head in held.ancestors.split() and not difference.force:
        raise Overtaken(f"the hub holds {name} at {held.head[:7]}, which is newer")
    is_as_seen = repositories.c.name == name, repositories.c.revision == difference.base
    if not db.execute(repositories.update().where(*is_as_seen).values(values)).rowcount:
        raise overtaken


def _add(db: Connection, rows: Sequence[DecisionRows]) -> None:
    db.execute(decisions.insert(), [one.columns for one in rows])
    added = decisions.c.name.in_([one.name for one in rows])
    found = db.execute(sa.select(decisions.c.name, decisions.c.number).where(added))
    numbers = {row.name: row.number for row in found}
    numbered = {numbers[one.name]: one for one in rows}
    add_words(db, {number: one.words for number, one in numbered.items()})
    db.execute(bodies.insert(), [{"decision": n, "body": one.body} for n, one in numbered.items()])
    filed = [
        {"term": term, "decision": number, "tie": tie}
        for number, one in numbered.items()
        for term, tie in one.terms.items()
    ]
    for table, values in ((terms, filed), (links, [link for one in rows for link in one.links])):
        if values:
            db.execute(table.insert(), values)


def _replace_commit_links(db: Connection, name: str, stated: Sequence[Shape]) -> None:
    db.execute(links.delete().where(links.c.repository == name, links.c.source.is_(None)))
    if rows := [link_row(name, one["type"], one["to"], commit=one["commit"]) for one in stated]:
        db.execute(links.insert(), rows)
    ours = repositories.update().where(repositories.c.name == name)
    db.execute(ours.values(commit_links=digest(stated)))


def apply(db: Connection, name: str, difference: Difference, publisher: str) -> dict[str, int]:
    _claim(db, name, difference, publisher)
    before = _digests(db, name)
    sent = {one.name: one for one in difference.decisions}
    removed = sorted({f"{name}#{one}" for one in difference.removed} & before.keys())
    held = [one for one in sent if one in before]
    total = len(before) + len(sent) - len(held) - len(removed)
    if total > MOST_DECISIONS:
        raise DecisionsError(f"a hub takes {MOST_DECISIONS:,} decisions of one repository")
    for names in batches([*removed, *held]):
        db.execute(decisions.delete().where(decisions.c.name.in_(names)))
    for rows in batches(difference.decisions):
        _add(db, rows)
    if difference.commit_links is not None:
        _replace_commit_links(db, name, difference.commit_links)
    db.execute(repositories.update().where(repositories.c.name == name).values(total=total))
    unmoved = {one for one in held if before[one].projected == sent[one].columns["projected"]}
    change_log.record(db, [*removed, *(one for one in sent if one not in unmoved)])
    differing = sum(before[one].digest != sent[one].columns["digest"] for one in held)
    counts = {"added": len(sent) - len(held), "changed": differing, "removed": len(removed)}
    return {"total": total, **counts}


def remove(db: Connection, name: str) -> int:
    ours = repositories.c.name == name
    if not db.execute(repositories.update().where(ours).values(revision="")).rowcount:
        raise UnknownDecision(f"the hub has no repository {name}")
    names = sorted(_digests(db, name))
    db.execute(repositories.delete().where(ours))
    change_log.record(db, names)
    return len(names)
