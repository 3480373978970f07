"""`pr sync`: the writes that bring a pull request's description and our comment up to date."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from neuro_decisions.forges.failures import Forbidden, ReadOnlyToken, TooLong
from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.records import PullRequest
from neuro_decisions.model.deeds import did
from neuro_decisions.pulls.branch import block_of
from neuro_decisions.pulls.carried import Carried
from neuro_decisions.pulls.description import with_block

COMMENT_MARK = "<!-- neuro-decisions:check -->"


class ForgeWrite(NamedTuple):
    what: str  # `description` or `comment`
    text: str  # the part that is ours; empty when the block is removed
    send: Callable[[], object]


def described(forge: Forge, pull: PullRequest, said: Sequence[Carried]) -> tuple[str, str]:
    """The block, and the description with it. To fit, it may lose prose, but never a trailer."""
    for prose in (True, False):
        block = block_of(said, prose=prose)
        description = with_block(pull.description, block)
        size, limit = forge.size(description), forge.limits.description
        if size <= limit or description == pull.description:
            return block, description
    raise TooLong(
        f"with its decisions the description would be {size:,} long, and {forge.name} takes "
        f"{limit:,}, so nothing was written. Shorten it, or merge without squashing"
    )


def description_write(forge: Forge, pull: PullRequest, said: Sequence[Carried]) -> list[ForgeWrite]:
    block, description = described(forge, pull, said)
    send = partial(forge.set_description, pull.number, description)
    return [ForgeWrite("description", block, send)] if description != pull.description else []


def comment_write(forge: Forge, number: int, report: str, *, has_news: bool) -> list[ForgeWrite]:
    """Anyone can copy the mark, so only a comment of the token's own account is ours."""
    text = f"{COMMENT_MARK}\n{report}"
    send: Callable[[], object] = partial(forge.add_comment, number, text)
    try:
        ours = [c for c in forge.comments(number) if c.own and c.body.startswith(COMMENT_MARK)]
    except Forbidden as error:  # one that cannot find its comment would add another on every run
        ours, send = [], partial(_refuse, str(error))
    if not ours:
        return [ForgeWrite("comment", text, send)] if has_news else []
    send = partial(forge.edit_comment, number, ours[0].id, text)
    return [ForgeWrite("comment", text, send)] if ours[0].body.strip() != text.strip() else []


def _refuse(cause: str) -> None:
    raise ReadOnlyToken(cause)


def send_all(writes: Sequence[ForgeWrite]) -> dict[str, str]:
    """Returns why each that the token may not make was not made."""
    refused = {}
    for write in writes:
        try:
            write.send()
            did(f"wrote the {write.what}")
        except ReadOnlyToken as error:
            refused[write.what] = str(error)
    return refused
