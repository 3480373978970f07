"""Tying decisions to definitions: the files that define a subject, and what a commit changed."""

import re
from collections.abc import Iterable

from neuro_decisions.git import trees
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.statements import Record
from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE
from neuro_decisions.source.definitions import changed_definitions, defining
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import PARSED_SUFFIXES, has_definitions, settings_form
from neuro_decisions.source.roles import DATA, role_of
from neuro_decisions.store.index.changes import changes_of
from neuro_decisions.store.refusal_log import RefusalLog
from neuro_decisions.store.sql import Connection

MOST_CANDIDATES = 200  # files that mention a subject
_MOST_FILES = 100  # a wider commit is a sweep, and says little about any one definition


def is_source(path: str) -> bool:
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
    mentioning = trees.files_mentioning(repository, commit, words, PARSED_SUFFIXES)
    candidates = sorted(filter(is_source, mentioning), key=lambda p: bool(settings_form(p)))
    del candidates[MOST_CANDIDATES:]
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


def changed_names(db: Connection, blobs: Blobs, refusals: RefusalLog, commit: str) -> list[str]:
    rows = [(path, old, new) for _, only, path, old, new in changes_of(db, [commit]) if not only]
    code = [row for row in rows if is_source(row[0])]
    names: list[str] = []
    for path, *ids in code if len(code) <= _MOST_FILES else ():
        new = blobs.read(ids[1]) if ids[1] else b""
        if new is None or len(new) > LARGEST_READ_AS_CODE or looks_generated(path, new):
            continue
        old = blobs.read(ids[0]) if ids[0] else b""
        if old is not None and (new or not looks_generated(path, old)):
            changed = changed_definitions(path, old, new, refusals)
            names += filter(_is_coined, changed) if settings_form(path) else changed
    return names
