"""Who wrote a commit, as .mailmap names them."""

import re
from collections.abc import Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.history import _formatted, decode_message
from neuro_decisions.git.worktree import Worktree

_PERSON = re.compile(r"(?m)^([^<\n]*)<([^>\n]*)>")


def _aliases(people: str) -> set[str]:
    """The names and addresses in lines of `Name <address>`."""
    return {part.strip().casefold() for one in _PERSON.findall(people) for part in one} - {""}


def own_aliases(repository: Worktree) -> set[str]:
    """What the user's commits call them."""
    identity = repository.ask("var", "GIT_AUTHOR_IDENT")
    if not (person := _PERSON.match(identity or "")):
        raise DecisionsError("git does not know who you are; set user.name and user.email")
    return _aliases(f"{person[0]}\n{repository.ask('check-mailmap', '--', person[0]) or ''}")


def aliases_of_authors(repository: Worktree, commits: Sequence[str]) -> dict[str, set[str]]:
    """Those of each commit's author and co-authors."""
    form = "%an <%ae>%n%aN <%aE>%n%(trailers:key=Co-authored-by,valueonly,unfold)"
    texts = _formatted(repository, commits, form)
    return {commit: _aliases(decode_message(text)) for commit, text in texts.items()}
