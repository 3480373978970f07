"""Which of the files that a decision's commit added may be files that it deleted, moved."""

from collections.abc import Callable, Sequence

from neuro_decisions.model.decision import WatchedFile
from neuro_decisions.source.languages import extension

# What an added file may share with the one it came from, the most telling first.
_LIKENESSES: tuple[Callable[[WatchedFile], object], ...] = (
    lambda file: file.before or file.decided,
    lambda file: file.origin.rpartition("/")[2],
    lambda file: file.origin.rpartition("/")[2].partition(".")[0],
    lambda file: extension(file.origin),
)


def likely_origins(files: Sequence[WatchedFile]) -> dict[str, str]:
    """For the paths that were added, the blob of the one deleted file that is most like each."""
    deleted = [file for file in files if file.decided is None]
    added = [file for file in files if file.before is None] if deleted else []
    origins: dict[str, str] = {}
    for likeness in _LIKENESSES:
        taken = set(origins.values())
        candidates: dict[object, set[str]] = {}
        for file in deleted:
            if file.before and file.before not in taken:
                candidates.setdefault((file.commit, likeness(file)), set()).add(file.before)
        for file in added:
            if len(blobs := candidates.get((file.commit, likeness(file)), ())) == 1:
                origins.setdefault(file.origin, *blobs)
    return origins
