"""Telling the agent which trailer its commit lacks."""

import time
from zlib import crc32

from neuro_decisions.agents.briefing import remember
from neuro_decisions.agents.gate.telling import quoted
from neuro_decisions.agents.protocol import SILENCE, HookAnswer, HookEvent
from neuro_decisions.agents.teach.commit_command import CommitCommand
from neuro_decisions.agents.teach.staging import to_be_committed
from neuro_decisions.facade import Facade
from neuro_decisions.git.activity.reflog import head_moves
from neuro_decisions.git.checkout import is_rebasing, unfinished
from neuro_decisions.git.history import messages
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, PARTIAL
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch
from neuro_decisions.store import turns
from neuro_decisions.store.home import home

_SECONDS_SINCE_A_COMMIT = 600  # the rest of its command may be a run of the tests
_SILENT = "changes what was decided here, and its message says nothing of that."
_TRAILERS = (
    "End the message with `Reaffirms: ID` if the decision still holds and no guard is broken. If "
    "it does not, write a new `Decision:` that says what was chosen and why, with `Supersedes: ID` "
    "under it, or else `Invalidates: ID REASON`, and tell the user."
)
_TRY_AGAIN = "Nothing was run. The same command again will go through."
# On every host, context reaches the model with the command's result.
_AMEND = (
    'If the commit is made and not pushed, `git commit --amend --only -m "WHOLE MESSAGE"` rewords '
    "it and adds nothing else. If it is pushed, put the lines in the next commit."
)


def _about_to_be_made(ws: Workspace, command: CommitCommand) -> list[Touch]:
    message = command.message
    if message is None and command.amends:
        message = messages(ws.repo, [str(ws.repo.head)])[str(ws.repo.head)]
    # The commit that ends a merge holds other people's work.
    if message is None or is_rebasing(ws.repo) or unfinished(ws.repo):
        return []
    return check(ws, Pending.of_edits(ws.repo, to_be_committed(ws, command)), message)


def _just_made(ws: Workspace, command: CommitCommand) -> list[Touch]:
    """The command may have failed, and left an earlier commit as the newest."""
    head, moves = str(ws.repo.head), head_moves(ws.repo, 1)
    if subject := (command.message or "").strip().partition("\n")[0].strip():
        is_made = subject in messages(ws.repo, [head])[head].partition("\n")[0]
    else:
        is_made = any(time.time() - move.time < _SECONDS_SINCE_A_COMMIT for move in moves)
    if not (is_made and all(move.is_own_work for move in moves)):
        return []
    return check(ws, Pending(ws.repo, f"{head}^!", staged=False))


def _key(touch: Touch) -> str:
    """The same ahead of the commit, after it, and when it is amended."""
    changed = [file.current for file in touch.decision.watched if file.path in touch.change.files]
    facts = changed, sorted(touch.change.files), touch.change.evidence
    return f"commit {touch.decision.id} {crc32(ascii(facts).encode())}"


def _tell(
    ws: Workspace, command: CommitCommand, may_stop: bool, event: HookEvent, hook: str
) -> HookAnswer:
    touches = _about_to_be_made(ws, command) if event.is_ahead else _just_made(ws, command)
    touches = [touch for touch in touches if touch.change.drift and touch.fails(PARTIAL)]
    stops = may_stop and event.is_ahead and any(touch.fails(DIRECT) for touch in touches)
    if not (stops or event.takes_context):
        return SILENCE
    folder = home(ws.repo.status_folder)
    new = [touch for touch in touches if turns.is_first(folder, event.session, _key(touch))]
    if not new:
        return SILENCE
    if stops := stops and any(touch.fails(DIRECT) for touch in new):
        opening, way = f"neuro-decisions stopped this commit, once: it {_SILENT}", _TRY_AGAIN
    else:
        opening, way = f"neuro-decisions: this commit {_SILENT}", _AMEND
    objections = [touch.decision._replace(stale=touch.change) for touch in new]
    told = quoted(ws, objections, opening, f"{_TRAILERS} {way}")
    remember(folder, event._replace(touches=()), hook, "commit", told)
    return HookAnswer(told.text, stops)


def at_a_commit(
    command: CommitCommand,
    may_stop: bool,
    repo: Worktree,
    event: HookEvent,
    hook: str,
    deadline: float,
) -> HookAnswer:
    if not (repo.root and repo.head):
        return SILENCE
    return Facade(lambda: repo, deadline=deadline).ask(_tell, command, may_stop, event, hook)
