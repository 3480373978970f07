"""What merging a pull request would lose, given what the repository's squash keeps."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.forges.records import SquashSetting
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.text import printable, shorten
from neuro_decisions.pulls.carried import Carried, carried
from neuro_decisions.pulls.description import own_words
from neuro_decisions.trailers.guard_lines import write_guard
from neuro_decisions.trailers.message import read_sections
from neuro_decisions.trailers.subject_line import plain_title

_MOST_NAMED = 5
_WRITE_THE_BLOCK = (
    "run `neuro-decisions pr sync`, or paste what `neuro-decisions pr trailers` prints into it"
)


class Loss(NamedTuple):
    statements: tuple[str, ...]  # as `Decision: …`, `Supersedes: ID`
    cause: str  # with the way out

    def __str__(self) -> str:
        named = [printable(shorten(one, 100)) for one in self.statements[:_MOST_NAMED]]
        if more := len(self.statements[_MOST_NAMED:]):
            named.append(f"and {more:,} more")
        return "\n  ".join((self.cause, *named))


def _statements(said: Sequence[Carried]) -> dict[tuple[str, ...], str]:
    """Each as a key that wrapping does not change, with its words."""
    found: dict[tuple[str, ...], str] = {}
    for _, section in said:
        read = read_sections([section])
        found |= {(record.id,): f"Decision: {record.rationale}" for record in read.records}
        for record in read.records:
            for guard in record.guards:
                line = f"{guard.kind.capitalize()}: {write_guard(guard)}"
                found[record.id, "".join(line.split())] = line
        for one in read.references:
            key = one.type.capitalize().replace("_", "-")
            found[key, bare_reference(one.target)] = f"{key}: {one.target}"
        for revert in read.reverts:
            target = plain_title(revert.title or "") or revert.commit or str(revert.request)
            found["revert", target] = f"Reverts: {target}"
    return found


def setting_advice(setting: SquashSetting | None) -> str | None:
    """What to change, if a squash keeps neither the commits' messages nor the description."""
    if setting and setting.allowed and not (setting.keeps_commits or setting.keeps_description):
        return f"change {setting.name}: {setting.remedy}"
    return None


def doubt_about(setting: SquashSetting | None) -> str | None:
    """Why a squash might keep less than `losses` takes it to."""
    if setting is None:
        return "this token may not see the squash setting, which is taken to keep the description"
    if setting.allowed and setting.caveat:
        return (
            f"{setting.caveat}. `neuro-decisions pr recover` gets back what is lost so; "
            f"to rule it out, change {setting.name}: {setting.remedy}"
        )
    return None


def losses(
    said: Sequence[Carried], title: str, description: str, setting: SquashSetting | None
) -> list[Loss]:
    """With no `setting`, a squash is taken to keep the description."""

    def stated(text: str) -> dict[tuple[str, ...], str]:
        return _statements(carried({"": f"{title}\n\n{text}"}))

    def loss(
        these: dict[tuple[str, ...], str], kept: dict[tuple[str, ...], str], cause: str
    ) -> list[Loss]:
        lost = tuple(words for key, words in these.items() if key not in kept)
        return [Loss(lost, cause)] if lost else []

    committed, authored = _statements(said), stated(own_words(description))
    if advice := setting_advice(setting):
        return loss(committed | authored, stated(""), f"a squash would lose these; {advice}.")
    if setting and not (setting.allowed and setting.keeps_description):
        cause = "these are only in the description, which a merge will not keep; commit them."
        return loss(authored, committed | stated(""), cause)
    described = stated(description)
    stale = f"the description has these, which the commits no longer say; {_WRITE_THE_BLOCK}."
    absent = f"a squash would lose these, as the description lacks them; {_WRITE_THE_BLOCK}."
    missing = [] if setting and setting.keeps_commits else loss(committed, described, absent)
    return missing + loss(described, committed | authored, stale)
