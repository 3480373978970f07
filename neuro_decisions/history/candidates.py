"""A commit that may be quoted."""

from collections.abc import Iterable
from functools import cached_property

from neuro_decisions.git import history
from neuro_decisions.history.sentences import Sentence, is_housekeeping, sentences, subject_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import pull_requests
from neuro_decisions.model.text import is_unspaced
from neuro_decisions.store.index.records import stated_by
from neuro_decisions.store.index.revert_rows import reverted_commits
from neuro_decisions.trailers.message import read_message


class OrdinaryCommit:
    def __init__(self, commit: str, date: str, author: str, message: str) -> None:
        self.commit, self.date, self.author = commit, date, author
        self.message = message
        self.subject = subject_of(message)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences(own_words(self.message))

    @property
    def strength(self) -> float:
        """How surely it gives a reason."""
        return max(sentence.strength for sentence in self.sentences)

    @property
    def length(self) -> int:
        """In words; in a script without spaces, about so many."""
        text = " ".join(sentence.text for sentence in self.sentences)
        return len(text.split()) + sum(map(is_unspaced, text)) // 2

    @property
    def keeps_house(self) -> bool:
        return is_housekeeping(self.sentences[0].text) or self.author.endswith("[bot]")

    @property
    def says_nothing(self) -> bool:
        """As `wip` does, or `Run the formatter` with no more to it."""
        is_bare = len(self.sentences) == 1 and not self.strength
        return is_bare and (self.keeps_house or self.length < 2)


Scored = list[tuple[float, OrdinaryCommit]]


def own_words(message: str) -> str:
    """Without the subject line that a forge gave to a merge, where the request's title follows."""
    subject, _, body = message.partition("\n")
    is_a_landing = subject.startswith("Merge ") and pull_requests(message)
    return body if is_a_landing and body.strip() else message


def ordinary(ws: Workspace, commits: Iterable[str]) -> dict[str, OrdinaryCommit]:
    """Those that stand, and that record no decision and no verdict.

    One that records a decision is recalled as that, or is retired and must not be recalled.
    """
    reverted = reverted_commits(ws.index)
    standing = [c for c in commits if c not in reverted and not stated_by(ws.index, [c])]
    found = {}
    for commit, (date, author, message) in history.described(ws.repo, standing).items():
        said = read_message(message)
        if not (said.records or said.references):
            found[commit] = OrdinaryCommit(commit, date, author, message)
    return found
