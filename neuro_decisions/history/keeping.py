"""Making a decision of what an earlier commit said, in an empty commit with `Decided-in:`."""

import re
import textwrap
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import checkout, history, refs
from neuro_decisions.history.candidates import OrdinaryCommit
from neuro_decisions.history.sentences import best_sentence
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import shorten, without_controls
from neuro_decisions.status.recording import Committed, make_commit
from neuro_decisions.store.index.records import stated_by
from neuro_decisions.store.index.revert_rows import reverted_commits
from neuro_decisions.trailers.message import LONGEST_VALUE, read_message
from neuro_decisions.trailers.vocabulary import DECIDED_IN, DECISION

_WIDTH = 72


class KeptReason(NamedTuple):
    id: str
    made: Committed


def _commit_named(ws: Workspace, revision: str) -> OrdinaryCommit:
    commit = "\0" not in revision and refs.commit_named(ws.repo, revision)
    if not commit or commit not in ws.graph:
        raise DecisionsError(
            f"{shorten(revision, 80)} names no commit of HEAD's history; "
            "`why --history` gives the command for each commit that it quotes"
        )
    if commit in reverted_commits(ws.index):
        raise DecisionsError(f"{commit[:7]} was reverted, so a decision of it would not hold")
    return OrdinaryCommit(commit, *history.described(ws.repo, [commit])[commit])


def _rationale(commit: OrdinaryCommit, number: int | None) -> str:
    """The subject says what was chosen, and the sentence why."""
    said = commit.sentences
    if number is not None and number >= len(said):
        raise DecisionsError(f"{commit.commit[:7]} has no sentence {number}; leave the number out")
    title, reason = (
        said[0].text.rstrip("."),
        (best_sentence(said) if number is None else said[number]),
    )
    return reason.text if reason.text.startswith(title) else f"{title} — {reason.text}"


def _message(commit: str, rationale: str) -> tuple[str, str]:
    """With the decision's id. Refuses one that would be read back as anything else."""
    if not rationale or len(rationale) > LONGEST_VALUE:
        raise DecisionsError(f"a reason takes 1 to {LONGEST_VALUE:,} characters; give one after it")
    line = f"{DECISION}: {rationale}"
    wrapped = textwrap.fill(
        line, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    for trailer in (wrapped, line):  # a break could put `Supersedes:` at the start of a line
        message = f"Record the reason for {commit[:7]}\n\n{trailer}\n{DECIDED_IN}: {commit}\n"
        read = read_message(message)
        stated = [(record.rationale, record.decided_in) for record in read.records]
        if stated == [(rationale, (commit,))] and len(read.statements) == 1:
            return message, read.records[0].id
    raise DecisionsError(
        "those words would not be read back as one decision; "
        f'give your own: `why --keep {commit[:12]} "WHAT, because WHY"`'
    )


def keep(ws: Workspace, reference: str, words: str = "") -> KeptReason:
    """`reference` is a commit, and may end in `:N` for its Nth sentence. `words` replace that."""
    at = re.fullmatch(r"(.+):(\d{1,4})", reference)
    commit = _commit_named(ws, at[1] if at else reference)
    said = " ".join(words.split()) or _rationale(commit, int(at[2]) if at else None)
    message, decision = _message(commit.commit, without_controls(said))
    if decision in stated_by(ws.index, [commit.commit]):
        raise DecisionsError(f"that is already decision {decision}; `show {decision}` has it")
    if ws.repo.root is None:
        raise DecisionsError("a bare repository cannot commit; keep it in a clone")
    if operation := checkout.unfinished(ws.repo):
        raise DecisionsError(
            f"a {operation} is waiting for its own commit; finish or abort it first"
        )
    return KeptReason(decision, make_commit(ws.repo, message))
