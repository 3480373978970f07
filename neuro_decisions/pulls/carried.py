"""What a branch's commits say that must outlive them, and the text that says it again."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from neuro_decisions.model.statements import WHOLE_COMMIT, Place, Revert
from neuro_decisions.model.text import shorten
from neuro_decisions.trailers import fenced
from neuro_decisions.trailers.message import LONGEST_CONTEXT, LONGEST_MESSAGE, read_sections
from neuro_decisions.trailers.reverts import read_reverts, reverted_places
from neuro_decisions.trailers.squashes import MessageSection, split_sections
from neuro_decisions.trailers.subject_line import plain_title

Carried = tuple[str, MessageSection]  # with its commit
Parents = Mapping[str, Sequence[str]]

# Under a subject that would be read as a whole revert, and is none of anything that has landed.
_IN_PART = f"{fenced.REVERT} part of an earlier change."


def _reach(commit: str, parents: Parents) -> set[str]:
    found, waiting = set(), [commit]
    while waiting:
        if (commit := waiting.pop()) not in found:
            found.add(commit)
            waiting += parents.get(commit, ())
    return found


def _undone(
    revert: Revert,
    earlier: Sequence[tuple[Place, str]],
    parents: Parents,
    has_landed: Callable[[str], bool],
) -> list[Place]:
    """What it reverts among the branch's own messages, which come with their subjects."""
    named = (c for (c, _), _ in earlier if revert.commit and c.startswith(revert.commit))
    if commit := next(named, None):
        sides = parents.get(commit, ())
        kept = next((p for p in sides if p.startswith(revert.mainline or "")), None)
        brought = _reach(commit, parents) - _reach(kept, parents) if kept else {commit}
        return [(one, WHOLE_COMMIT) for one in brought]
    if revert.title is None or (revert.commit and has_landed(revert.commit)):
        return []
    if revert.request and not revert.commit:
        alike = [place for place, title in earlier if f"({revert.request})" in title]
    else:
        alike = [p for p, title in earlier if plain_title(title) == plain_title(revert.title)]
    return [(commit, number or WHOLE_COMMIT) for commit, number in alike[-1:]]


def _sentences(section: MessageSection, reverts: Sequence[Revert]) -> Iterator[str]:
    """The lines that make this subject revert just these."""
    for revert in reverts:
        if revert.commit:
            kept = f", reversing changes made to {revert.mainline}" if revert.mainline else ""
            yield f"{fenced.REVERT} commit {revert.commit}{kept}."
        elif revert.request:
            yield f"{fenced.REVERT} {revert.request}."
    if not reverts and read_sections([section._replace(lines=())]).reverts:
        yield _IN_PART


def carried(
    messages: Mapping[str, str],
    parents: Parents | None = None,
    has_landed: Callable[[str], bool] = lambda commit: False,
) -> list[Carried]:
    """The sections of these messages, given the oldest first, that say anything.

    What the branch reverted of its own is left out, and so is that revert. A section's `lines` are
    only those that revert something older. `has_landed` tells an older hash from one that a rebase
    has killed, and `parents` what a reverted merge had brought.
    """
    sections: dict[Place, MessageSection] = {}
    older: dict[Place, list[Revert]] = {}
    edges: list[tuple[Place, Place]] = []
    titles: list[tuple[Place, str]] = []
    for commit, message in messages.items():
        parts = split_sections(message[:LONGEST_MESSAGE])
        stated: dict[int, list[Revert]] = {}
        for revert in read_reverts(parts, [plain_title(part.title) for part in parts]):
            stated.setdefault(revert.section, []).append(revert)
        for number, part in enumerate(parts):
            place = (commit, number)
            for revert in stated.get(number, ()):
                if undone := _undone(revert, titles, parents or {}, has_landed):
                    edges += [(place, target) for target in undone]
                else:
                    older.setdefault(place, []).append(revert)
            sections[place] = part
            titles.append((place, part.title))
    reverted = reverted_places(reversed(edges))
    found = []
    for place, section in sections.items():
        if place in reverted or (place[0], WHOLE_COMMIT) in reverted:
            continue
        said, reverts = read_sections([section]), older.get(place, [])
        if said.records or said.references or reverts:
            found.append((place[0], section._replace(lines=tuple(_sentences(section, reverts)))))
    return found


def _entries(section: MessageSection) -> list[fenced.Entry]:
    prose = shorten(section.prose, LONGEST_CONTEXT).split("\n")
    return [
        (fenced.TITLE, section.title),
        *((fenced.PROSE, paragraph) for paragraph in prose if paragraph),
        *((fenced.REVERT, line.removeprefix(fenced.REVERT)) for line in section.lines),
        *section.trailers,
    ]


def written(sections: Sequence[MessageSection]) -> str:
    """A fenced block that is read as exactly these sections, wherever in a message it stands."""
    return fenced.write_fenced([_entries(section) for section in sections])
