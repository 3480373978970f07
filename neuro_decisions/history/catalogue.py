"""Keeping the index of messages up with HEAD. Only a question does so: never a scan or a hook."""

import time
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from neuro_decisions.git import history
from neuro_decisions.history.candidates import own_words
from neuro_decisions.history.sentences import prose_of
from neuro_decisions.history.survival import changes_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted, storable
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.messages import MessageIndex, MessageRow
from neuro_decisions.trailers.chores import is_release

_BATCH = 1000  # an interruption loses no more than this
_LONGEST_PASSAGE = 600  # characters
_FEWEST_WORDS = 3
_MOST_FILES = 5  # a wider commit is about none of them in particular
_SECONDS_TO_ANSWER = 10


def batches(
    ws: Workspace, label: str, commits: Sequence[str], size: int
) -> Iterator[Sequence[str]]:
    """With progress, and for as long as there is time left to answer in."""
    for start in range(0, len(commits), size):
        if ws.deadline is not None and time.monotonic() > ws.deadline - _SECONDS_TO_ANSWER:
            left = counted(len(commits) - start, "commit message")
            ws.warn(f"there was no time to read {left}; asking again goes on with them")
            return
        ws.progress(label, start, len(commits))
        yield commits[start : start + size]


def _rows(ws: Workspace, commits: Sequence[str]) -> Iterator[MessageRow]:
    changes = changes_of(ws, commits)
    for commit, (_, author, message) in history.described(ws.repo, commits).items():
        subject, *body = map(storable, prose_of(own_words(message)))
        says_nothing = subject.startswith("Merge ") or is_release(subject)
        says_nothing = says_nothing or (subject.isascii() and len(subject.split()) < _FEWEST_WORDS)
        if author.endswith("[bot]") or (says_nothing and not body):
            yield commit, None, ("", "", "")
            continue
        paths = [c.path for c in changes.get(commit, ()) if role_of(c.path) == SOURCE]
        names = [PurePosixPath(path).stem for path in paths if len(paths) <= _MOST_FILES]
        passage = " ".join([f"{subject.rstrip('.')}.", *body])[:_LONGEST_PASSAGE]
        yield commit, passage, (subject, " ".join(body), storable(" ".join(names)))


def catch_up(ws: Workspace, index: MessageIndex) -> None:
    """Reads the commits that HEAD reaches and that no question has read yet."""
    state = " ".join([str(ws.repo.head), *ws.repo.shallow_boundary()])
    if index.read_up_to == state:
        return
    # In order, git unpacks neighbouring trees together; and the newest matter most.
    unread = sorted(
        ws.graph.all_parents().keys() - index.commits(), key=lambda c: -ws.graph[c].level
    )
    left = len(unread)
    for batch in batches(ws, "Reading commit messages", unread, _BATCH):
        index.add(list(_rows(ws, batch)))
        left -= len(batch)
    if not left:
        index.finish(state)
