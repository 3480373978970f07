"""What is shown of a commit that records no decision."""

from collections.abc import Collection
from typing import NamedTuple

from neuro_decisions.git import history
from neuro_decisions.graph.implementation import merges_of
from neuro_decisions.history.candidates import OrdinaryCommit
from neuro_decisions.history.sentences import LONGEST_QUOTE, best_sentence, subject_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import pull_requests
from neuro_decisions.model.text import shorten
from neuro_decisions.trailers.chores import takes_in_the_trunk

NOT_DECISIONS = "commit messages, not recorded decisions"


class QuotedCommit(NamedTuple):
    """A commit's own words on why it was made. It is not a recorded decision."""

    commit: str
    subject: str
    quote: str  # the sentence that gives the reason; the subject, where there is no other
    author: str
    date: str
    pull_request: str | None  # that landed it: `#812`, or GitLab's `!812`
    reference: str  # names the commit and the sentence, for `why --keep`

    @property
    def keep(self) -> str:
        """The command that makes it a decision. It holds none of the commit's text."""
        return f"neuro-decisions why --keep {self.reference}"

    def to_json(self) -> dict[str, object]:
        shown = ("commit", "subject", "quote", "author", "date", "pull_request", "keep")
        return {field: getattr(self, field) for field in shown}


def _landed_by(ws: Workspace, commit: OrdinaryCommit) -> str | None:
    own = pull_requests(commit.message)
    # A forge puts its number last. One in brackets before that is an issue's.
    if own and f"({own[-1]})" not in commit.subject[:-1]:
        return own[-1]
    for message in history.messages(ws.repo, merges_of(ws, commit.commit)).values():
        if named := pull_requests(message):
            return named[-1]
        if takes_in_the_trunk(subject_of(message), ""):
            break  # it was on the trunk already
    return None


def quoted(ws: Workspace, commit: OrdinaryCommit, about: Collection[str]) -> QuotedCommit:
    """`about` are the stems of what was asked."""
    sentence = best_sentence(commit.sentences, about)
    which = "" if sentence == best_sentence(commit.sentences) else f":{sentence.number}"
    return QuotedCommit(
        commit.commit,
        shorten(commit.subject, LONGEST_QUOTE),
        sentence.text,
        commit.author,
        commit.date,
        _landed_by(ws, commit),
        f"{commit.commit[:12]}{which}",
    )
