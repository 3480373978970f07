"""Opening status.db. Each write is one transaction, and leaves a backup beside it."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping

from neuro_decisions.errors import Busy, StoreError
from neuro_decisions.model.rulings import RENAME, Verdict
from neuro_decisions.store.local import file_format
from neuro_decisions.store.local.file_format import (
    APPLICATION_ID,
    BACKUP_NAME,
    FILE_NAME,
    FIX,
    WAIT,
    DamagedStore,
    drafted,
    stored_version,
    unpacked,
)
from neuro_decisions.store.sql import (
    Connection,
    SqliteError,
    damage_in,
    exclusive,
    is_busy,
    is_damage,
    open_database,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.store.local.writer import Writer


@contextlib.contextmanager
def explained(path: str) -> Iterator[None]:
    """Turns what SQLite says of status.db into an error that names the file and the way out."""
    try:
        yield
    except SqliteError as error:
        if is_damage(error):
            raise DamagedStore(path, error) from None
        if is_busy(error):
            raise Busy(f"another process is holding {path}; try again") from None
        raise StoreError(f"cannot use {path} ({error}); nothing was changed in it") from None


@contextlib.contextmanager
def reading(folder: str, wait: float = 10) -> Iterator[Connection | None]:
    """A plain connection to the store, or None while nothing has been stored."""
    path = os.path.join(folder, FILE_NAME)
    if not os.path.exists(path):
        yield None
        return
    with explained(path), contextlib.closing(open_database(path, timeout=wait)) as db:
        if stored_version(db, path) == file_format.VERSION or _migrated(folder):
            db.execute("BEGIN")
            yield db
            return
        from neuro_decisions.store.local.writer import Writer

        with contextlib.closing(open_database(":memory:", isolation_level=None)) as copy:
            db.backup(copy)
            yield Writer(copy, APPLICATION_ID).connection


def _migrated(folder: str) -> bool:
    """False where the store cannot be written, which must not stop it being read."""
    try:
        with _writing(folder):
            return True
    except (OSError, StoreError):
        return False


@contextlib.contextmanager
def _transaction(path: str, *, new: bool) -> Iterator[Writer]:
    from neuro_decisions.store.local.writer import Writer

    with contextlib.closing(open_database(path, timeout=WAIT, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        if not new:
            stored_version(db, path)
        # SQLite would write around damage in the pages that this transaction does not touch.
        if cause := damage_in(db):
            raise DamagedStore(path, cause)
        yield Writer(db, APPLICATION_ID)
        db.execute("COMMIT")


@contextlib.contextmanager
def locked(folder: str) -> Iterator[str]:
    """The store's path, while no other process writes it or its backup."""
    path = os.path.join(folder, FILE_NAME)
    os.makedirs(folder, exist_ok=True)
    with explained(path), exclusive(os.path.join(folder, "status.lock"), WAIT):
        yield path


@contextlib.contextmanager
def _writing(folder: str) -> Iterator[Writer]:
    from neuro_decisions.store.local.backup import back_up

    with locked(folder) as path:
        new = not os.path.exists(path)
        with (
            drafted(path) if new else contextlib.nullcontext(path) as target,
            _transaction(target, new=new) as writer,
        ):
            yield writer
        # The write is done. A disk too full for the copy must not make it look refused.
        with contextlib.suppress(OSError, SqliteError, StoreError):
            back_up(folder)


@contextlib.contextmanager
def writing(folder: str) -> Iterator[Writer]:
    """The store at the current version, inside a transaction that commits when the block ends."""
    from neuro_decisions.model.deeds import did

    with _writing(folder) as writer:
        yield writer
    did(f"recorded it in {FILE_NAME}")


def _modified(folder: str, name: str) -> int | None:
    try:
        return os.stat(os.path.join(folder, name)).st_mtime_ns
    except OSError:
        return None


class Verdicts:
    """This clone's verdicts, read for just the decisions that are asked about."""

    def __init__(self, folder: str, wait: float) -> None:
        self._folder, self._wait = folder, wait
        with reading(folder, wait) as db:
            rows = db.execute("SELECT DISTINCT decision FROM verdicts") if db else ()
            self.decisions: set[str] = {decision for (decision,) in rows}

    def losses(self) -> list[str]:
        """A warning, if the backup holds what the store does not."""
        # A backup that is a plain copy is given the store's time.
        if _modified(self._folder, BACKUP_NAME) in (None, _modified(self._folder, FILE_NAME)):
            return []
        from neuro_decisions.store.local.holdings import both_copies, in_words, lacking

        try:
            store, backup = both_copies(self._folder)
        except (SqliteError, StoreError):
            return []  # `doctor` says why
        lost = in_words(lacking(store.held, backup.held))
        return [f"{FILE_NAME} has lost {lost}; `{FIX}` restores it from its backup"] if lost else []

    def renames(self) -> list[tuple[str, str]]:
        """Each id that a decision file had had, with the one under which it was given a verdict."""
        sql = "SELECT decision, about FROM verdicts WHERE kind = ?"
        with reading(self._folder, self._wait) as db:
            return db.execute(sql, (RENAME,)).fetchall() if db else []

    def about(self, ids: set[str], renamed: Mapping[str, str]) -> dict[str, list[Verdict]]:
        """Each decision's verdicts and the notes on them, the oldest first.

        `renamed` has the ids that a verdict may have been given under, each with today's.
        """
        found: dict[str, list[Verdict]] = {}
        wanted = (ids & self.decisions) | {old for old, new in renamed.items() if new in ids}
        if not wanted:
            return found
        sql = (
            "SELECT decision, kind, reason, author, date, seen, accepted, uid, about FROM verdicts "
            "WHERE decision IN (SELECT value FROM json_each(?)) AND kind != ? ORDER BY id"
        )
        with reading(self._folder, self._wait) as db:
            rows = db.execute(sql, (json.dumps([*wanted]), RENAME)) if db else ()
            for *plain, seen, accepted, uid, about in rows:
                if not (lists := unpacked(plain[1], seen, accepted)):
                    path = os.path.join(self._folder, FILE_NAME)
                    raise DamagedStore(path, f"a verdict on {plain[0]} cannot be read")
                verdict = Verdict._make((*plain, *lists, uid, about))
                found.setdefault(renamed.get(plain[0], plain[0]), []).append(verdict)
        return found
