"""Tying decisions to definitions: the files that define a subject, and the names a commit changed.

Parsing every changed file would make a first scan many times slower. So a commit's definitions
are read after the sync: at once when they are few, and otherwise by a background process.
"""

from __future__ import annotations

import contextlib
import os
import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from neuro_decisions.git import trees
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.moves import guesses
from neuro_decisions.model.keys import DEFINED, definition_keys
from neuro_decisions.model.statements import Record
from neuro_decisions.source.definitions import changed_definitions, defines
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import has_definitions
from neuro_decisions.store.index import database
from neuro_decisions.store.sql import each, loaded, stored

if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace

_MOST_CANDIDATES = 200  # files that mention a subject
_MOST_FILES = 100  # a wider commit is a sweep, and says little about any one definition
_MOST_KEYS = 1000
_FILES_AT_ONCE = 40
_SECONDS_AT_ONCE = 0.1  # in a hook
_BATCH = 25


def _is_source(path: str) -> bool:
    return has_definitions(path) and not is_generated_path(path)


def _last_words(subjects: Iterable[str]) -> list[str]:
    words = (re.findall(r"\w+", subject.partition("(")[0]) for subject in subjects)
    return sorted({found[-1] for found in words if found})


def defining_files(repository: Worktree, commit: str, record: Record) -> dict[str, str]:
    """The files of a commit, with their blobs, that define a subject or are named by one."""
    subjects = (*record.stated, *record.mentioned)
    if not (words := _last_words(subjects)):
        return {}
    mentioning = trees.files_mentioning(repository, commit, words)
    candidates = [p for p in mentioning if _is_source(p)]
    del candidates[_MOST_CANDIDATES:]
    named = [s for s in subjects if re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", s) and "." in s]
    if not candidates and not named:
        return {}
    files = trees.tree_files(repository, commit, [*candidates, *named])
    found = {path: files[path] for path in named if path in files}
    with Blobs(repository) as blobs:
        for path in candidates:
            source = blobs.read(files[path]) or b""
            if any(defines(path, source, subject) for subject in subjects):
                found[path] = files[path]
    return found


def _changed_names(db: sqlite3.Connection, blobs: Blobs, commit: str) -> list[str]:
    sql = "SELECT path, old, new FROM changes WHERE owner = ? AND decision = ''"
    rows = [(loaded(path), old, new) for path, old, new in db.execute(sql, (commit,))]
    code = [row for row in rows if _is_source(row[0])]
    names: list[str] = []
    for path, *ids in code if len(code) <= _MOST_FILES else ():
        old, new = sides = [blobs.read(blob) if blob else b"" for blob in ids]
        if None not in sides and not looks_generated(path, new or old or b""):
            names += changed_definitions(path, old, new)
    return names


def _store(db: sqlite3.Connection, keys: dict[str, list[str]]) -> None:
    db.execute("BEGIN IMMEDIATE")
    for commit, found in keys.items():
        # Gone from there if a sync has dropped the commit, or another process has read it.
        if db.execute("DELETE FROM unparsed WHERE owner = ?", (commit,)).rowcount:
            db.executemany(
                "INSERT INTO keys SELECT ?, number, ? FROM records WHERE owner = ? "
                "ON CONFLICT DO UPDATE SET kind = min(kind, excluded.kind)",
                ((key, DEFINED, commit) for key in found),
            )
    db.execute("COMMIT")


def unparsed(db: sqlite3.Connection, limit: int = -1) -> list[str]:
    sql = "SELECT owner FROM unparsed ORDER BY level DESC LIMIT ?"
    return [commit for (commit,) in db.execute(sql, (limit,))]


def parse(ws: Workspace, commits: Sequence[str], seconds: float = float("inf")) -> bool:
    """Files these commits' decisions under the names they changed. False if time ran out."""
    if ws.folder is None:
        return True
    stop = time.monotonic() + seconds
    path = os.path.join(ws.folder, database.FILE_NAME)
    keys: dict[str, list[str]] = {}
    done = 0
    with Blobs(ws.repo) as blobs, contextlib.closing(database.connect(path, ws.wait)) as db:
        for done, commit in enumerate(commits, 1):
            keys[commit] = sorted(definition_keys(_changed_names(db, blobs, commit)))[:_MOST_KEYS]
            late = time.monotonic() > stop
            if late or len(keys) == _BATCH or done == len(commits):
                _store(db, keys)
                keys.clear()
            if late or not os.path.exists(path):
                break
            ws.progress("Reading definitions", done, len(commits))
    return done == len(commits)


def keep_up(ws: Workspace) -> None:
    """After a sync: reads a few commits' definitions now, and leaves many to the background."""
    from neuro_decisions.upkeep.worker import catch_up

    commits = unparsed(ws.index, _FILES_AT_ONCE + 1)
    sql = "SELECT 1 FROM changes WHERE owner IN (*)"
    few = len(list(each(ws.index, f"{sql} LIMIT {_FILES_AT_ONCE + 1}", commits))) <= _FILES_AT_ONCE
    # What is not read now stays listed, and is read after the next sync.
    with contextlib.suppress(sqlite3.OperationalError):
        done = few and parse(ws, commits, _SECONDS_AT_ONCE if ws.deadline else 10)
        if not done or guesses(ws.index):
            catch_up(ws.repo, ws.folder)
    if few:
        ws.renew_snapshot()


def parse_about(ws: Workspace, words: Sequence[str], seconds: float) -> bool:
    """Reads ahead of the background the commits that changed files with these words in them."""
    if not (words and ws.repo.head and unparsed(ws.index, 1)):
        return False
    paths = trees.files_mentioning(ws.repo, ws.repo.head, words)[:_MOST_CANDIDATES]
    sql = "SELECT level, owner FROM changes JOIN unparsed USING (owner) WHERE path IN (*)"
    code = (stored(p) for p in paths if _is_source(p))
    commits = [commit for _, commit in sorted(set(each(ws.index, sql, code)), reverse=True)]
    if commits:
        parse(ws, commits, seconds)
        ws.renew_snapshot()
    return bool(commits)
