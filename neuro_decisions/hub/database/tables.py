"""The tables as they are now. `migrations/` makes them, and `keywords.py` has one more.

A decision's `name` is `acme/platform#ID`.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
)

METADATA = MetaData()
NUMBER = BigInteger().with_variant(Integer, "sqlite")


def _gone_with(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


repositories = Table(
    "repositories",
    METADATA,
    Column("name", Text, primary_key=True),
    Column("head", Text, nullable=False),
    Column("ancestors", Text, nullable=False),
    Column("revision", Text, nullable=False),  # new at each publication, and never used again
    Column("commit_links", Text, nullable=False),  # their digest
    Column("total", Integer, nullable=False),
    Column("published", Text, nullable=False),
    Column("publisher", Text, nullable=False),
)

# Narrow, as lists are filtered and counted here.
decisions = Table(
    "decisions",
    METADATA,
    Column("number", NUMBER, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("repository", Text, _gone_with("repositories.name"), nullable=False, index=True),
    Column("digest", Text, nullable=False),  # its publisher's
    Column("projected", Text, nullable=False),  # a digest of what Qdrant has of it
    Column("status", Text, nullable=False),
    Column("drift", Text, nullable=False),  # empty unless it is STALE
    Column("source", Text, nullable=False),
    Column("author", Text, nullable=False, index=True),
    Column("day", Text, nullable=False),
    Column("moment", BigInteger, nullable=False, index=True),  # 0 if it has no date
)

bodies = Table(
    "bodies",
    METADATA,
    Column("decision", NUMBER, _gone_with("decisions.number"), primary_key=True),
    Column("body", Text, nullable=False),
)

# Its aliases, its recall keys and its places.
terms = Table(
    "terms",
    METADATA,
    Column("term", Text, primary_key=True),
    Column("decision", NUMBER, _gone_with("decisions.number"), primary_key=True, index=True),
    Column("tie", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# A link belongs to whoever states it. What it names is looked up when it is read.
links = Table(
    "links",
    METADATA,
    Column("number", NUMBER, primary_key=True),
    Column("repository", Text, _gone_with("repositories.name"), nullable=False, index=True),
    Column("source", Text, _gone_with("decisions.name"), index=True),  # NULL for a plain commit
    Column("commit", Text),
    Column("path", Text),
    Column("type", Text, nullable=False),
    Column("written", Text, nullable=False),
    Column("target", Text, index=True),  # `acme/platform#adr-3`, if it could name a decision
    Column("abroad", Boolean, nullable=False),
)

# The change log: each name with the serial of its latest change, a removal included.
changes = Table(
    "changes",
    METADATA,
    Column("name", Text, primary_key=True),
    Column("serial", BigInteger, nullable=False, unique=True),
)

log_head = Table(
    "log_head",
    METADATA,
    Column("generation", Text, primary_key=True),  # `hub rebuild` starts another
    Column("serial", BigInteger, nullable=False),
)

tokens = Table(
    "tokens",
    METADATA,
    Column("hashed", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("read", JSON, nullable=False),
    Column("publish", JSON, nullable=False),
    Column("created", Text, nullable=False),
)

sessions = Table(
    "sessions",
    METADATA,
    Column("hashed", Text, primary_key=True),
    Column("token", Text, _gone_with("tokens.hashed"), nullable=False),
    Column("expires", BigInteger, nullable=False),
)
