"""The files that a decision watches, and the version of each that it is measured against."""

from collections.abc import Iterable, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import WatchedFile
from neuro_decisions.model.rulings import Ruling, baseline
from neuro_decisions.model.statements import REAFFIRMS
from neuro_decisions.status.standing import Standing
from neuro_decisions.store.index.changes import changes_of
from neuro_decisions.store.index.tree import Tree

# commit -> the one decision that it is for (or ''), path, blob before, blob after
Changes = dict[str, list[tuple[str, str, str | None, str | None]]]


def read_changes(ws: Workspace, tree: Tree, commits: Iterable[str]) -> Changes:
    changes: Changes = {}
    for commit, only, path, old, new in changes_of(ws.index, commits):
        changes.setdefault(commit, []).append((only, path, old, new))
    tree.prefetch(row[1] for rows in changes.values() for row in rows)
    return changes


def watched_files(
    decision: str, carriers: Sequence[str], changes: Changes, tree: Tree
) -> list[WatchedFile]:
    """Each file as the newest carrier that changed it left it, and as it is in `tree`."""
    files: dict[str, WatchedFile] = {}
    for commit in carriers:
        for only, origin, old, new in changes.get(commit, ()):
            if only and only != decision:
                continue
            path, current = origin, tree.blob(origin)
            if new and not current:
                path = tree.trail(origin)[-1]
                current = tree.blob(path)
            if path not in files:
                files[path] = WatchedFile(path, origin, commit, old, new, new, current)
    return [files[path] for path in sorted(files)]


def with_accepted_versions(
    ws: Workspace, files: Sequence[WatchedFile], standing: Standing
) -> list[WatchedFile]:
    """The files, measured against the versions that `restore` and `Reaffirms:` accepted too."""
    reaffirmed = [event for event in reversed(standing.events) if event.kind == REAFFIRMS]
    names = {file: ws.tree.trail(file.origin) if file.decided else [file.path] for file in files}
    vouched: dict[Ruling, dict[WatchedFile, str | None]] = {}
    if reaffirmed:
        from neuro_decisions.status.vouching import vouched_for

        vouched = {event: vouched_for(ws, event, names) for event in reaffirmed}
    restored: dict[str, list[tuple[str | None, str | None]]] = {}
    for verdict in standing.verdicts:
        for path, decided, blob in verdict.accepted:
            restored.setdefault(path, []).append((decided, blob))

    def versions(file: WatchedFile) -> list[str | None]:
        def by_trailer(newer_than_restore: bool) -> list[str | None]:
            return [
                blobs[file]
                for event, blobs in vouched.items()
                if file in blobs and (event in standing.arrived) == newer_than_restore
            ]

        own = [accepted for name in names[file] for accepted in restored.get(name, ())]
        return [
            # Accepted before the decision was stated again or rebased: still good, but not latest.
            *(blob for decided, blob in own if decided != file.decided),
            file.decided,
            *by_trailer(False),
            *(blob for decided, blob in own if decided == file.decided),
            *by_trailer(True),
        ]

    return [file._replace(accepted=baseline(file.current, versions(file))) for file in files]
