"""Filing decisions under the definitions that their commits changed.

Parsing every changed file would make a first scan many times slower. So a commit's definitions
are read after the sync: at once when they are few, and otherwise by the background process. What
one worktree has read, the others take from the cache.
"""

import contextlib
import json
import os
import time
from collections.abc import Mapping, Sequence
from itertools import islice

from neuro_decisions.git import trees
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.index.defined_names import MOST_CANDIDATES, changed_names, is_source
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import definition_keys
from neuro_decisions.source.languages import PARSED_SUFFIXES
from neuro_decisions.store.index import database
from neuro_decisions.store.index.changes import changes_of
from neuro_decisions.store.index.key_rows import add_definitions, unparsed, unparsed_changing
from neuro_decisions.store.refusal_log import RefusalLog
from neuro_decisions.store.sql import Connection, SqliteError, is_busy, is_unwritable

_MOST_KEYS = 1000
_BATCH = 25
_FILES_AT_ONCE = 40
_KNOWN_AT_ONCE = 1000  # commits, outside a hook
_SECONDS_AT_ONCE = 0.1  # in a hook
_BYTES_AT_ONCE = 100_000  # too


def _key(ws: Workspace, commit: str) -> str:
    """A partial clone that may not fetch finds fewer."""
    return f"definitions {commit} {ws.repo.partial and ws.repo.offline}"


def _known(ws: Workspace, commits: Sequence[str]) -> dict[str, list[str]]:
    keys = {_key(ws, commit): commit for commit in commits}
    return {keys[key]: json.loads(said) for key, said in ws.cache.get([*keys]).items()}


def _file(db: Connection, keys: Mapping[str, list[str]]) -> None:
    with database.transaction(db):
        for commit, found in keys.items():
            add_definitions(db, commit, found)


def parse(ws: Workspace, commits: Sequence[str], seconds: float = float("inf")) -> bool:
    """Files these commits' decisions under the names they changed. False if time ran out."""
    if ws.folder is None or not commits:
        return True
    stop, refusals = time.monotonic() + seconds, RefusalLog(ws.repo)
    path = os.path.join(ws.folder, database.FILE_NAME)
    with Blobs(ws.repo) as blobs, contextlib.closing(database.connect(path, ws.wait)) as db:
        for start in range(0, len(commits), _BATCH):
            ws.progress("Reading definitions", start, len(commits))
            batch = commits[start : start + _BATCH]
            keys = _known(ws, batch)
            for commit in batch:
                if commit not in keys and not (keys and time.monotonic() > stop):
                    names = changed_names(db, blobs, refusals, commit)
                    keys[commit] = sorted(definition_keys(names))[:_MOST_KEYS]
                    ws.cache.put({_key(ws, commit): json.dumps(keys[commit])})
            _file(db, keys)
            if time.monotonic() > stop or not os.path.exists(path):
                return start + len(keys) == len(commits)
    return True


def keep_up(ws: Workspace) -> bool:
    """Reads what is quickly read. Returns whether it wrote, which `ws` would not see."""
    commits = unparsed(ws.index, _FILES_AT_ONCE + 1 if ws.deadline else _KNOWN_AT_ONCE)
    known = _known(ws, commits)
    unknown = [commit for commit in commits if commit not in known]
    files = list(islice(changes_of(ws.index, unknown), _FILES_AT_ONCE + 1))
    few = len(files) <= _FILES_AT_ONCE
    if few and ws.deadline:
        code = (blob for *_, path, old, new in files if is_source(path) for blob in (old, new))
        few = sum(trees.blob_sizes(ws.repo, filter(None, code)).values()) <= _BYTES_AT_ONCE
    chosen = [*known, *(unknown if few else ())]
    try:
        parse(ws, chosen, _SECONDS_AT_ONCE if ws.deadline else 10)
    except SqliteError as error:  # what is not read now stays listed
        if not (is_busy(error) or is_unwritable(error)):
            raise
    return bool(chosen)


def parse_about(ws: Workspace, words: Sequence[str], seconds: float) -> bool:
    """Reads ahead of the background the commits that changed files with these words in them."""
    if not (words and ws.folder and ws.repo.head and unparsed(ws.index, 1)):
        return False
    paths = trees.files_mentioning(ws.repo, ws.repo.head, words, PARSED_SUFFIXES)[:MOST_CANDIDATES]
    commits = unparsed_changing(ws.index, filter(is_source, paths))
    parse(ws, commits, seconds)
    return bool(commits)
