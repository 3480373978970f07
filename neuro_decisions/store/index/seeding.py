"""Starting an index as a copy of another worktree's, so that only the difference is read."""

import contextlib
import os
from collections.abc import Callable

from neuro_decisions.git.worktree import STORE_FOLDER, Worktree
from neuro_decisions.store.index import database, schema
from neuro_decisions.store.sql import Connection, SqliteError, damage_in, is_unwritable

_PAGES_AT_ONCE = 2000


def _opened(path: str) -> Connection:
    """With a snapshot held, or a writer would make the copying start again."""
    try:
        with contextlib.ExitStack() as unless_read:
            db = unless_read.enter_context(contextlib.closing(database.connect(path, 0)))
            database.hold_snapshot(db)
            database.read_meta(db)
            unless_read.pop_all()
            return db
    except SqliteError as error:
        if not is_unwritable(error):
            raise
        return database.connect_without_locks(path)


def _donors(repo: Worktree) -> list[str]:
    """The clone's indexes: first those at this HEAD, then the finished, then the latest written."""
    git_dirs = [repo.common_dir]
    with contextlib.suppress(OSError), os.scandir(f"{repo.common_dir}/worktrees") as linked:
        git_dirs += (entry.path for entry in linked)
    ranked = []
    for path in (os.path.join(git_dir, STORE_FOLDER, database.FILE_NAME) for git_dir in git_dirs):
        with contextlib.suppress(SqliteError, OSError, UnicodeDecodeError):
            written = os.path.getmtime(path)
            with contextlib.closing(_opened(path)) as db:
                head = database.read_meta(db).get("head")
                if head and database.version_of(db) == schema.VERSION:
                    ranked.append(
                        (head == repo.head, not database.has_work_left(db), written, path)
                    )
    return [path for *_, path in sorted(ranked, reverse=True)]


def seed(db: Connection, repo: Worktree, progress: Callable[[int, int], object]) -> None:
    """Fills an empty database with the best index that is sound, or else with bare tables."""
    for path in _donors(repo):
        with contextlib.suppress(SqliteError, UnicodeDecodeError):
            with contextlib.closing(_opened(path)) as donor:
                donor.backup(
                    db, pages=_PAGES_AT_ONCE, progress=lambda _, left, n: progress(n - left, n)
                )
            # Without locks, a writer outside a sandbox may also have torn the copy.
            if not damage_in(db):
                database.write_meta(db, copied="yes")
                return
        with contextlib.closing(database.connect(":memory:", 0)) as nothing:
            nothing.backup(db)
    database.create_tables(db)
