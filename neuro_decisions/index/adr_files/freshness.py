"""Keeping the index in step with the decision files in the working tree.

`is_current` runs before every read, a hook's included, so it costs one `stat` for each decision
file and each folder that could gain one. Everything else is imported only when that finds a change.
"""

import json
import os
import time
from collections.abc import Collection, Mapping

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files.stamps import POINTER, checksum, listing_checksum, stamp
from neuro_decisions.model.progress import Progress
from neuro_decisions.model.settings import Settings
from neuro_decisions.store.index.database import read_meta, write_meta
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.sql import Connection


def _basis(repository: Worktree, settings: Settings) -> str:
    return json.dumps([repository.root, settings.adr_dirs])


def _has_blobs(db: Connection, blobs: Mapping[str, str]) -> bool:
    tree = Tree(db)
    tree.prefetch(blobs)
    return all(tree.blob(path) == blob for path, blob in blobs.items())


def _looks_the_same(
    repository: Worktree, db: Connection, settings: Settings, meta: Mapping[str, str]
) -> bool:
    """Whether all that the last refresh looked at is as it was."""
    if meta.get("adr_basis") != _basis(repository, settings):
        return False
    if meta["adr_unfetched"] and not repository.offline:
        return False
    if (blobs := json.loads(meta["adr_blobs"])) and not _has_blobs(db, blobs):
        return False
    root = os.path.join(repository.root or "", "")
    for path, seen, names in json.loads(meta["adr_stamps"]):
        # Any file that comes or goes changes a folder's stamp, and few of them matter here.
        if stamp(root + path) != seen and (names is None or names != listing_checksum(root + path)):
            return False
    return True


def is_current(
    repository: Worktree, db: Connection, settings: Settings, meta: Mapping[str, str]
) -> bool:
    same_files = meta.get("adr_listing") == meta.get("listing", "")
    return same_files and _looks_the_same(repository, db, settings, meta)


def knows_renames(
    repository: Worktree, db: Connection, meta: Mapping[str, str], judged: Collection[str]
) -> bool:
    """Whether `refresh_renames` has nothing to do. `judged` are the ids with local verdicts."""
    state = meta.get("adr_renames")
    if not state or meta.get("adr", "{}") == "{}":
        return True
    if state == "waiting" and judged:
        from neuro_decisions.store.index.file_names import any_verdict_in_doubt

        return not any_verdict_in_doubt(db, judged)
    return state == "waiting" or (state == "unsure" and repository.offline)


def refresh_renames(repository: Worktree, db: Connection, judged: Collection[str]) -> None:
    """Renames cost a walk through history, which waits until a status could depend on one."""
    from neuro_decisions.store.index import file_names

    if (
        read_meta(db).get("adr_former", "[]") != "[]"
        or file_names.any_verdict_in_doubt(db, judged)
        or file_names.any_link_in_doubt(db)
    ):
        from neuro_decisions.index.adr_files.names import follow_renames

        follow_renames(repository, db)
    else:
        write_meta(db, adr_renames="waiting")


def _telling_paths(db: Connection) -> str:
    """A checksum of those paths at HEAD that could show where decision files are."""
    from neuro_decisions.adr.file_kinds import MANIFESTS

    tree = Tree(db)
    return str(checksum(sorted([*tree.pages(), *tree.named(POINTER, *MANIFESTS)])))


def refresh(repository: Worktree, db: Connection, settings: Settings, progress: Progress) -> None:
    """Reads the decision files that have changed. Call this inside a write transaction."""
    meta = read_meta(db)
    paths = _telling_paths(db)
    write_meta(db, adr_listing=meta.get("listing", ""), adr_paths=paths)
    sampled = json.loads(meta.get("adr_sampled", "{}"))
    same_paths = paths == meta.get("adr_paths") and _has_blobs(db, sampled)
    if same_paths and _looks_the_same(repository, db, settings, meta):
        return  # a commit added or removed some other file

    from neuro_decisions.index.adr_files.discovery import survey
    from neuro_decisions.index.adr_files.reader import AdrReader
    from neuro_decisions.index.adr_files.update import update_records

    with AdrReader(repository, db) as reader:
        found = survey(reader, settings)
        known = json.loads(meta.get("adr", "{}"))
        versions = update_records(db, reader, found.files, known, progress)
        sampled = {path: reader.tree.blob(path) for path in found.sampled}
    write_meta(
        db,
        adr=json.dumps(versions),
        adr_basis=_basis(repository, settings),
        adr_stamps=json.dumps(list(reader.stamps.values())),
        adr_blobs=json.dumps(reader.blobs),
        adr_sampled=json.dumps(sampled),
        adr_unfetched="1" if reader.unfetched else "",
        adr_edition=str(time.time_ns()),  # for the keys of what is cached about them
    )
