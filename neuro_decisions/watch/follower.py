"""A fresh view of a repository each time that it has changed and settled."""

import os
import time
from collections.abc import Iterator
from typing import Self

from neuro_decisions.errors import DecisionsError, NotARepository
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending
from neuro_decisions.watch.alarm import Alarm
from neuro_decisions.watch.guarded import mended_by, with_guarded
from neuro_decisions.watch.interest import Interest, interest_of, plan, with_moves
from neuro_decisions.watch.view import View, following, view_of

FAILURES = (DecisionsError, OSError)  # that a repository in motion can cause

_QUIET = 0.15  # seconds without a change, after which a burst is taken to be over
_LONGEST_BURST = 2.0
_OLDEST_LOCK = 30.0  # one that is older was left by a git that died
_ATTEMPTS = 3
# Windows delivers Ctrl-C only between waits.
_LONGEST_SLEEP = 0.5 if os.name == "nt" else None
_POLLING = (
    "the system has no file watches left, so changes are polled for; "
    "raising fs.inotify.max_user_watches and max_user_instances avoids that"
)


def _with_edits_of(latest: View | None, view: View) -> View:
    """While the working tree cannot be read, what was known of it stands."""
    return view._replace(edits=latest.edits, mended=latest.mended) if latest else view


class Follower:
    """Use it in a `with` block. One thread takes the views, and any may `stop` it."""

    def __init__(self, repo: Worktree, *, poll: bool = False, hurried: bool = False) -> None:
        self._repo, self._poll, self._hurried = repo, poll, hurried
        self._facade = following(repo)
        self._alarm = Alarm(poll=poll)
        self._stopped = False
        self._basis: object = None
        self._interest = Interest()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._alarm.close()

    def stop(self) -> None:
        self._stopped = True
        self._alarm.rung.set()

    def views(self, latest: View | None = None) -> Iterator[View]:
        """The first comes at once. A view may equal the last: not every change matters."""
        while not self._stopped:
            latest = self._look_patiently(latest)
            yield latest
            while not self._alarm.rung.wait(_LONGEST_SLEEP):
                pass
            self._settle()

    def _git_is_writing(self) -> bool:
        """A checkout changes the files before it moves HEAD, and they would look like edits."""
        try:
            since = os.stat(os.path.join(self._repo.git_dir, "index.lock")).st_mtime
        except OSError:
            return False
        return abs(time.time() - since) < _OLDEST_LOCK

    def _settle(self) -> None:
        give_up = time.monotonic() + _LONGEST_BURST
        while not self._stopped:
            self._alarm.rung.clear()
            time.sleep(_QUIET)
            if self._git_is_writing():
                self._alarm.rung.set()
                give_up = time.monotonic() + _LONGEST_BURST
            elif not self._alarm.rung.is_set() or time.monotonic() > give_up:
                self._alarm.rung.clear()
                return

    def _look(self, ws: Workspace, latest: View | None, *, at_edits: bool = True) -> View:
        view = view_of(ws, latest, hurried=self._hurried)
        if view.basis != self._basis:
            self._basis, self._interest = view.basis, interest_of(ws)
        pending = Pending(ws.repo, None, staged=False) if ws.repo.root and at_edits else None
        interest = with_guarded(with_moves(self._interest, ws.repo, pending), ws.repo, view)
        if self._alarm.follow(interest, plan(ws.repo, interest)):
            self._alarm.rung.set()
        if self._alarm.polling and not self._poll:
            view = view._replace(warnings=(*view.warnings, _POLLING))
        touches = check(ws, pending) if pending else []
        edits = {touch.decision.id: touch for touch in touches if touch.decision.stale}
        mended = mended_by(ws, pending, view) if pending else frozenset()
        if (edits or mended) and (
            self._git_is_writing() or ws.repo.located_again().head != ws.repo.head
        ):
            self._alarm.rung.set()
            return _with_edits_of(latest, view)
        return view._replace(edits=edits, mended=mended)

    def _look_patiently(self, latest: View | None) -> View:
        """Files come and go under us. A failure that lasts is a warning until the next change."""
        for _ in range(_ATTEMPTS):
            try:
                return self._facade.ask(self._look, latest)
            except NotARepository:
                raise
            except FAILURES as error:
                failure = error
                time.sleep(_QUIET)
        try:
            view = self._facade.ask(self._look, latest, at_edits=False)
        except FAILURES:
            if latest is None:
                raise
            return latest._replace(warnings=(str(failure),))
        warning = f"uncommitted edits cannot be checked: {failure}"
        return _with_edits_of(latest, view)._replace(warnings=(*view.warnings, warning))
