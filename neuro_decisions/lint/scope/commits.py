"""The commits that carried a decision file out, as far as history tells."""

import re
from typing import NamedTuple

from neuro_decisions.git import history
from neuro_decisions.graph.implementation import changed_files, merges_of
from neuro_decisions.graph.traversal import implementing_commits
from neuro_decisions.index.adr_files.renames import Traced, former_paths
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import bare_reference, without_qualified
from neuro_decisions.model.statements import Record
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.index.records import decisions_named

IMPLEMENTS, ADDED, MERGED, NAMES = "implements it", "added it", "merged it", "names it"

_MOST_COMMITS = 200
_MOST_FILES = 12  # a wider commit did much else
_MOST_OF_ANY_KIND = 40


class Work(NamedTuple):
    commit: str
    how: str
    files: list[str]  # the code that it changed, and that is still here


def _naming(ws: Workspace, record: Record) -> list[str]:
    """By its id, its file's name or a number that is its alone; `ADR-7` is also `adr 0007`."""
    own = [a for a in record.aliases if decisions_named(ws.index, bare_reference(a)) == [record.id]]
    spelt = (re.sub(r"^ADR\\-(?=\d+$)", "ADR[-_ #]{0,2}0*", re.escape(name)) for name in own)
    names = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join((record.id, *spelt))})(?![^\W_]|\.\d)")
    return [
        commit
        for commit, _, _, raw in history.read_commits(ws.repo, str(ws.repo.head), None)
        if names.search(without_qualified(history.split_text(raw)[2]))
    ]


def work_on(ws: Workspace, record: Record) -> list[Work]:
    """The surest first."""
    if ws.repo.head is None:
        return []
    how = dict.fromkeys(ws.graph.newest_first(implementing_commits(ws, record.id)), IMPLEMENTS)
    former, _ = former_paths(ws.repo, ws.index, [str(record.path)], Traced())
    names = [str(record.path), *(old for _, old, new in former if new == record.path)]
    for commit in history.commits_touching(ws.repo, ws.repo.head, None, names)[-1:]:
        how.setdefault(commit, ADDED)
        for merge in merges_of(ws, commit)[:1]:
            how.setdefault(merge, MERGED)
    for commit in _naming(ws, record):
        how.setdefault(commit, NAMES)
    found = []
    for commit, paths in changed_files(ws, list(how)[:_MOST_COMMITS]).items():
        code = [
            path
            for path in dict.fromkeys(paths)
            if role_of(path) == SOURCE and not is_generated_path(path, ws.settings.generated)
        ]
        if (len(code) <= _MOST_FILES and len(paths) <= _MOST_OF_ANY_KIND) or how[
            commit
        ] == IMPLEMENTS:
            found.append(Work(commit, how[commit], list(filter(ws.tree.blob, code))))
    return found
