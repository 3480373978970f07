"""Reading new commits into the index."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection

from neuro_decisions.git import diffs, history
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.progress import Progress
from neuro_decisions.store.index.changes import add_changes
from neuro_decisions.store.index.commits import CommitGraph, NewCommits
from neuro_decisions.store.index.contributions import Contribution, add_contributions
from neuro_decisions.store.index.key_rows import add_unparsed
from neuro_decisions.store.index.revert_rows import add_titles
from neuro_decisions.store.sql import Connection
from neuro_decisions.trailers.subject_line import title_checksum
from neuro_decisions.trailers.vocabulary import (
    DECIDED_IN,
    DECISION,
    GUARD_KEYS,
    LINK_KEYS,
    REASON_KEYS,
    VERDICT_KEYS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from neuro_decisions.trailers.message import Message

_SAYING = (DECISION, DECIDED_IN, *REASON_KEYS, *VERDICT_KEYS, *LINK_KEYS, *GUARD_KEYS)
_KEYS = "|".join(_SAYING).lower().replace("-", ".")
# A cheap look that spares nearly every message the parser. It may only err towards yes.
_MAY_SAY_SOMETHING = re.compile(
    rb'\n[ \t*]*(?:\xef\xbb\xbf)?(?:(?:%s)[ \t\xc2\xa0]*[:(\xef]|revert|reapply ")' % _KEYS.encode()
)
_COLON, _QUOTE = b':"'  # without which ASCII text cannot match it
_BACKSLASH, _RETURN = b"\\\r"  # line breaks that the pattern would miss
_BATCH = 2500


class Harvest:
    """The commits that HEAD has gained, and what their messages say."""

    def __init__(self, boundary: Collection[str] = ()) -> None:
        self.commits: NewCommits = {}
        self.messages: dict[str, Message] = {}
        self.requests: dict[str, int] = {}  # a merge, and the checksum of its request's title
        self.paths: set[str] = set()  # that the new records watch
        self.merges: dict[str, tuple[str, str]] = {}  # with a record: subject, second parent
        self.anchoring: list[str] = []  # those that have a `Decided-in:`
        self._boundary = boundary
        self._undiffed: list[tuple[str, str | None]] = []
        self._diffs: list[Future[bytes]] = []
        self._pool: ThreadPoolExecutor | None = None

    def diff(self, repository: Worktree, commit: str, parents: list[str], title: str) -> None:
        """Asks for a commit's changed files. Git works on each full batch while we parse on."""
        if commit in self._boundary and not history.is_root(repository, commit):
            return  # a shallow clone's first commit would seem to add every file
        if len(parents) > 1:
            self.merges[commit] = title, parents[1]
        self._undiffed.append((commit, next(iter(parents), None)))
        if len(self._undiffed) == _BATCH:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = self._pool or ThreadPoolExecutor(1)
            self._diffs.append(self._pool.submit(diffs.raw_changes, repository, self._undiffed))
            self._undiffed = []

    def changes(self, repository: Worktree) -> dict[str, list[diffs.FileChange]]:
        changes = diffs.commit_changes(repository, self._undiffed)
        for diff in self._diffs:
            changes |= diffs.parse_raw(diff.result())
        return changes


def _read(text: bytes) -> Message | None:
    from neuro_decisions.trailers.message import read_message

    date, author, body = history.split_text(text)
    message = read_message(body, author)
    if not (message.records or message.references or message.reverts or message.warnings):
        return None
    signed = tuple(record._replace(author=author, date=date) for record in message.records)
    return message._replace(records=signed)


def read_history(
    repository: Worktree, graph: CommitGraph, known: str | None, fresh: bool, progress: Progress
) -> Harvest:
    """The commits that HEAD adds to `known`, less any that the graph holds unless it is `fresh`."""
    harvest = Harvest(set(repository.shallow_boundary()))
    if repository.head is None:
        return harvest
    commits = harvest.commits
    for commit, parents, time, text in history.read_commits(repository, repository.head, known):
        if not fresh and commit in graph:
            continue
        said = text.split(b"\n", 2)[2]
        title, _, body = said.partition(b"\n")
        title = title.strip()
        if title.isascii() and title[-1:] != b")":  # already plain, as most are
            commits[commit] = parents, time, zlib.crc32(title)
        else:
            commits[commit] = parents, time, title_checksum(history.decode_message(title))
        if title.startswith(b"Merge pull request #"):
            request = body.lstrip().partition(b"\n")[0]
            harvest.requests[commit] = title_checksum(history.decode_message(request))
        if not len(commits) % 1000:
            progress("Reading commits", len(commits), None)
        keyed = _COLON in said or _QUOTE in said or not said.isascii()
        promising = keyed and _MAY_SAY_SOMETHING.search(text.lower())
        odd = said.count(b"evert") or _BACKSLASH in said or _RETURN in said
        if (promising or odd) and (message := _read(text)):
            harvest.messages[commit] = message
            if message.names_earlier:
                harvest.anchoring.append(commit)  # whether it keeps a record is not known yet
            elif message.records:
                harvest.diff(repository, commit, parents, history.decode_message(title))
    return harvest


def _narrow_back_merges(
    repository: Worktree, harvest: Harvest, diffed: dict[str, list[diffs.FileChange]]
) -> None:
    """A merge of the trunk into a branch keeps only the files that it changed for both sides."""
    from neuro_decisions.trailers.chores import takes_in_the_trunk

    merged = history.messages(repository, list({other for _, other in harvest.merges.values()}))
    back = {c: p for c, (said, p) in harvest.merges.items() if takes_in_the_trunk(said, merged[p])}
    against_trunk = diffs.commit_changes(repository, list(back.items()))
    for commit in back:
        own = {change.path for change in against_trunk.get(commit, ())}
        if kept := [change for change in diffed.pop(commit, ()) if change.path in own]:
            diffed[commit] = kept
        message = harvest.messages[commit]
        records = tuple(one._replace(chore=one.source == "lore") for one in message.records)
        harvest.messages[commit] = message._replace(records=records)


def store_messages(
    repository: Worktree,
    db: Connection,
    harvest: Harvest,
    levels: dict[str, int],
    progress: Progress,
) -> None:
    """Stores each message's records, with the files that its commit changed."""
    diffed = harvest.changes(repository)
    if harvest.merges:
        _narrow_back_merges(repository, harvest, diffed)
    pending = list(harvest.messages.items())
    for start in range(0, len(pending), _BATCH):
        progress("Reading decisions", start, len(pending))
        batch = pending[start : start + _BATCH]
        carriers = [commit for commit, message in batch if message.records]
        changes = {commit: diffed[commit] for commit in carriers if commit in diffed}
        rows = [(c, "", *change[:3]) for c, changed in changes.items() for change in changed]
        for commit in carriers:
            if commit not in changes:
                from neuro_decisions.index.defined_names import defining_files

                progress("Reading decisions", start, len(pending))
                rows += [
                    (commit, record.id, path, blob, blob)
                    for record in harvest.messages[commit].records
                    for path, blob in defining_files(repository, commit, record).items()
                ]
        harvest.paths.update(row[2] for row in rows)
        add_changes(db, rows)
        add_unparsed(db, {commit: levels[commit] for commit in changes})
        add_titles(
            db,
            (
                (commit, number, title_checksum(title))
                for commit, message in batch
                for number, title in enumerate(message.titles[1:], 1)
            ),
        )
        entries = [
            Contribution(c, levels[c], m.records, m.references, m.warnings, len(changes.get(c, ())))
            for c, m in batch
        ]
        add_contributions(db, entries)
