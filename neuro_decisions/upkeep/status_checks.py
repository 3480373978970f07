"""Whether status.db is sound."""

from neuro_decisions.errors import StoreError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.text import counted
from neuro_decisions.store.local import status_db
from neuro_decisions.upkeep.checkup import OK, Checkup, refused


def status_store(repository: Worktree) -> Checkup:
    try:
        verdicts = status_db.verified_count(repository.status_folder)
    except StoreError as error:
        return refused(status_db.FILE_NAME, error)
    if verdicts is None:
        return Checkup(status_db.FILE_NAME, OK, "no verdicts or journal yet")
    return Checkup(status_db.FILE_NAME, OK, f"sound, with {counted(verdicts, 'verdict')}")
