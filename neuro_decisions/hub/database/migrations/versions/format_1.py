"""The first tables."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None

_NUMBER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _of(name: str, kind: Any, owner: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(owner, ondelete="CASCADE"), **options)


def _decisions() -> None:
    op.create_table(
        "repositories",
        sa.Column("name", sa.Text, primary_key=True),
        *_texts("head", "ancestors", "revision", "commit_links", "published", "publisher"),
        sa.Column("total", sa.Integer, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("number", _NUMBER, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        _of("repository", sa.Text, "repositories.name", nullable=False, index=True),
        *_texts("digest", "projected", "status", "drift", "source", "day"),
        sa.Column("author", sa.Text, nullable=False, index=True),
        sa.Column("moment", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "bodies", _of("decision", _NUMBER, "decisions.number", primary_key=True), *_texts("body")
    )
    op.create_table(
        "terms",
        sa.Column("term", sa.Text, primary_key=True),
        _of("decision", _NUMBER, "decisions.number", primary_key=True, index=True),
        sa.Column("tie", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "links",
        sa.Column("number", _NUMBER, primary_key=True),
        _of("repository", sa.Text, "repositories.name", nullable=False, index=True),
        _of("source", sa.Text, "decisions.name", index=True),
        sa.Column("commit", sa.Text),
        sa.Column("path", sa.Text),
        *_texts("type", "written"),
        sa.Column("target", sa.Text, index=True),
        sa.Column("abroad", sa.Boolean, nullable=False),
    )


def _words() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE words USING fts5 (gist, rest, tokenize = porter)")
        op.execute(
            "CREATE TRIGGER words_go AFTER DELETE ON decisions "
            "BEGIN DELETE FROM words WHERE rowid = old.number; END"
        )
    else:
        op.execute(
            "CREATE TABLE words (decision bigint PRIMARY KEY REFERENCES decisions "
            "ON DELETE CASCADE, vector tsvector NOT NULL)"
        )
        op.execute("CREATE INDEX words_vector ON words USING gin (vector)")


def _log() -> None:
    op.create_table(
        "changes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("serial", sa.BigInteger, nullable=False, unique=True),
    )
    head = op.create_table(
        "log_head",
        sa.Column("generation", sa.Text, primary_key=True),
        sa.Column("serial", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(head, [{"generation": secrets.token_hex(8), "serial": 0}])


def _tokens() -> None:
    op.create_table(
        "tokens",
        sa.Column("hashed", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("read", sa.JSON, nullable=False),
        sa.Column("publish", sa.JSON, nullable=False),
        *_texts("created"),
    )
    op.create_table(
        "sessions",
        sa.Column("hashed", sa.Text, primary_key=True),
        _of("token", sa.Text, "tokens.hashed", nullable=False),
        sa.Column("expires", sa.BigInteger, nullable=False),
    )


def upgrade() -> None:
    _decisions()
    _words()
    _log()
    _tokens()
