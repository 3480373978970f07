"""Whether status.db and its backup are sound and agree, and making them so."""

import os

from neuro_decisions.errors import StoreError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.deeds import did
from neuro_decisions.store.local.backup import back_up, restore
from neuro_decisions.store.local.file_format import BACKUP_NAME, FILE_NAME, FIX
from neuro_decisions.store.local.holdings import (
    StoreCopy,
    both_copies,
    in_words,
    lacking,
    read_copy,
)
from neuro_decisions.store.local.status_db import explained, locked
from neuro_decisions.store.sql import SqliteError
from neuro_decisions.upkeep.checkup import OK, PROBLEM, WARNING, Checkup, refused


def _loss(store: StoreCopy, backup: StoreCopy) -> str | None:
    """What is wrong with the store itself."""
    only_there = in_words(lacking(store.held, backup.held))
    if store.damage:
        saved = f"{BACKUP_NAME} holds {in_words(backup.held) or 'nothing'}"
        return f"damaged ({store.damage}); {saved if backup.exists else 'there is no backup'}"
    if not store.exists and backup.damage:
        return f"missing, and {BACKUP_NAME} is damaged ({backup.damage})"
    if not store.exists and only_there:
        return f"missing, but {BACKUP_NAME} holds {only_there}"
    return f"it has lost {only_there}, which {BACKUP_NAME} holds" if only_there else None


def _risk(store: StoreCopy, backup: StoreCopy) -> str | None:
    """What is wrong with its backup."""
    if backup.damage:
        return f"{BACKUP_NAME} is damaged ({backup.damage})"
    if not (only_here := in_words(lacking(backup.held, store.held))):
        return None
    return f"{BACKUP_NAME} is {f'behind by {only_here}' if backup.exists else 'missing'}"


def status_store(repository: Worktree) -> Checkup:
    try:
        with explained(os.path.join(repository.status_folder, FILE_NAME)):
            store, backup = both_copies(repository.status_folder)
    except StoreError as error:
        return refused(FILE_NAME, error)
    if loss := _loss(store, backup):
        return Checkup(FILE_NAME, PROBLEM, loss, FIX)
    if not store.exists:
        return Checkup(FILE_NAME, OK, "no verdicts or journal yet")
    sound = f"sound, with {in_words(store.held) or 'nothing in it'}"
    if risk := _risk(store, backup):
        return Checkup(FILE_NAME, WARNING, f"{sound}, but {risk}", FIX)
    return Checkup(FILE_NAME, OK, sound)


def mend_status_store(repository: Worktree) -> list[str]:
    """Leaves the store and its backup each with all that either held. Returns what was done."""
    if status_store(repository).fix != FIX:
        return []
    done: list[str] = []

    def note(deed: str, set_aside: list[str]) -> None:
        for line in (deed, *(f"kept the old file as {path}" for path in set_aside)):
            done.append(line)
            did(line)

    with locked(repository.status_folder):
        store, backup = both_copies(repository.status_folder)
        if _loss(store, backup):
            set_aside = restore(store, backup)
            held = in_words(read_copy(store.path).held) or "nothing"
            whole = backup.exists and not backup.damage
            source = "from its backup" if whole else "from what could be read; some may be lost"
            note(f"restored {FILE_NAME} {source}. It holds {held}", set_aside)
        try:
            note(f"brought {BACKUP_NAME} up to date", back_up(repository.status_folder))
        except (OSError, SqliteError) as error:
            raise StoreError(f"cannot write {backup.path} ({error})") from None
    return done
