"""Tying decisions to definitions: the files that define a subject, and the names a commit changed.

Parsing every changed file would make a first scan many times slower. So a commit's definitions
are read after the sync: at once when they are few, and otherwise by a background process.
"""

import contextlib
import os
import re
import time
from collections.abc import Iterable, Sequence

from neuro_decisions.git import trees
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import definition_keys
from neuro_decisions.model.statements import Record
from neuro_decisions.source.definitions import changed_definitions, defining
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import has_definitions, settings_form
from neuro_decisions.source.roles import DATA, role_of
from neuro_decisions.store.index import database
from neuro_decisions.store.index.changes import changes_of
from neuro_decisions.store.index.key_rows import add_definitions, unparsed, unparsed_changing
from neuro_decisions.store.refusal_log import RefusalLog
from neuro_decisions.store.sql import Connection

_MOST_CANDIDATES = 200  # files that mention a subject
_MOST_FILES = 100  # a wider commit is a sweep, and says little about any one definition
_MOST_KEYS = 1000
_BATCH = 25


def _is_source(path: str) -> bool:
    return has_definitions(path) and not is_generated_path(path) and role_of(path) != DATA


def _is_coined(key: str) -> bool:
    """`max_retries` is a name to ask by; `name` and `version` are words of any prompt."""
    return bool(re.search(r"[a-z\d][_A-Z-]|[A-Z]_", key.rpartition(".")[2]))


def _last_words(subjects: Iterable[str]) -> list[str]:
    words = (re.findall(r"\w+", subject.partition("(")[0]) for subject in subjects)
    return sorted({found[-1] for found in words if found})


def defining_files(repository: Worktree, commit: str, record: Record) -> dict[str, str]:
    """The files of a commit, with their blobs, that define a subject or are named by one."""
    subjects = (*record.stated, *record.mentioned)
    if not (words := _last_words(subjects)):
        return {}
    mentioning = trees.files_mentioning(repository, commit, words)
    candidates = sorted(filter(_is_source, mentioning), key=lambda p: bool(settings_form(p)))
    del candidates[_MOST_CANDIDATES:]
    named = [s for s in subjects if re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", s) and "." in s]
    if not candidates and not named:
        return {}
    files = trees.tree_files(repository, commit, [*candidates, *named])
    found = {path: files[path] for path in named if path in files}
    in_code: set[str] = set()  # a key that shares the name of one of these is not meant
    refusals = RefusalLog(repository)
    with Blobs(repository) as blobs:
        for path in candidates:
            source = blobs.read(files[path]) or b""
            defined = {each for each in subjects if defining(path, source, each, refusals)}
            if not settings_form(path):
                in_code |= defined
            elif defined <= in_code:
                continue
            if defined:
                found[path] = files[path]
    return found


def _changed_names(db: Connection, blobs: Blobs, refusals: RefusalLog, commit: str) -> list[str]:
    rows = [(path, old, new) for _, only, path, old, new in changes_of(db, [commit]) if not only]
    code = [row for row in rows if _is_source(row[0])]
    names: list[str] = []
    for path, *ids in code if len(code) <= _MOST_FILES else ():
        old, new = sides = [blobs.read(blob) if blob else b"" for blob in ids]
        if None not in sides and not looks_generated(path, new or old or b""):
            changed = changed_definitions(path, old, new, refusals)
            names += filter(_is_coined, changed) if settings_form(path) else changed
    return names


def parse(ws: Workspace, commits: Sequence[str], seconds: float = float("inf")) -> bool:
    """Files these commits' decisions under the names they changed. False if time ran out."""
    if ws.folder is None:
        return True
    stop = time.monotonic() + seconds
    path = os.path.join(ws.folder, database.FILE_NAME)
    keys: dict[str, list[str]] = {}
    done, refusals = 0, RefusalLog(ws.repo)
    with Blobs(ws.repo) as blobs, contextlib.closing(database.connect(path, ws.wait)) as db:
        for done, commit in enumerate(commits, 1):
            names = _changed_names(db, blobs, refusals, commit)
            keys[commit] = sorted(definition_keys(names))[:_MOST_KEYS]
            late = time.monotonic() > stop
            if late or len(keys) == _BATCH or done == len(commits):
                with database.transaction(db):
                    for one, found in keys.items():
                        add_definitions(db, one, found)
                keys.clear()
            if late or not os.path.exists(path):
                break
            ws.progress("Reading definitions", done, len(commits))
    return done == len(commits)


def parse_about(ws: Workspace, words: Sequence[str], seconds: float) -> bool:
    """Reads ahead of the background the commits that changed files with these words in them."""
    if not (words and ws.folder and ws.repo.head and unparsed(ws.index, 1)):
        return False
    paths = trees.files_mentioning(ws.repo, ws.repo.head, words)[:_MOST_CANDIDATES]
    commits = unparsed_changing(ws.index, filter(_is_source, paths))
    parse(ws, commits, seconds)
    return bool(commits)
