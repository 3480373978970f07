"""Reading reverts, and working out which of them still hold."""

import re
from collections.abc import Iterable

from neuro_decisions.model.statements import WHOLE_COMMIT, Place, Revert
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.subject_line import reverted_title

_HASH = r"[0-9a-f]{7,64}\b"
# Groups: the hashes, the subject that `revert --reference` gives, the parent that was kept.
_NAMED = (
    rf"(?:^|\n|\. )This reverts\s+commits?\s+`?({_HASH}(?:`?(?:,|,?\s+and)?\s+`?{_HASH})*)`?"
    r"(?:\s+\((?s:(.{1,300}?),\s\d{4}-\d\d-\d\d|.{0,300}?)\)(?=[.,]|\n|$))?"
    rf"(?:,\s+reversing\s+changes\s+made\s+to\s+({_HASH}))?"
)
_IN_PART = (
    rf"This\s+(?:part(?:ial)?ly\s+reverts|reverts\s+(?:parts?|some|most)\s+of"
    rf"|reverts\s+commit\s+{_HASH},?\s+\(?(?:part(?:ial)?ly|in\s+part)\b)"
)


def read_reverts(sections: list[MessageSection], titles: list[str]) -> list[Revert]:
    found = []
    for number, (section, title) in enumerate(zip(sections, titles, strict=True)):
        quoted = reverted_title(title) if title.endswith('"') else None
        body = "\n".join(section.lines)
        if "reverts" in body:
            body, in_part = re.subn(_IN_PART, "", body)  # which leaves a decision STALE, no more
            quoted = None if in_part else quoted
        for hashes, subject, mainline in re.findall(_NAMED, body) if "This reverts" in body else ():
            for commit in re.findall(_HASH, hashes):
                named = quoted or subject.replace("\n", " ") or None
                found.append(Revert(number, commit, mainline or None, named))
                quoted, subject = None, ""  # a title speaks for one hash at most
        if quoted:
            found.append(Revert(number, None, None, quoted))
    # A squash takes its title from its request, and its sections say what really happened.
    in_sections = any(revert.section for revert in found)
    return [revert for revert in found if revert.section or revert.commit or not in_sections]


def reverted_places(edges: Iterable[tuple[Place, Place]]) -> dict[Place, str]:
    """Each reverted place, with the commit that reverted it.

    `edges` run from a revert to what it reverts, the newest revert first. A revert can only be
    undone by a newer one, so a single pass settles them all.
    """
    reverted: dict[Place, str] = {}
    for revert, target in edges:
        if revert not in reverted and (revert[0], WHOLE_COMMIT) not in reverted:
            reverted.setdefault(target, revert[0])
    return reverted
