"""Reading reverts, and working out which of them still hold."""

import re
from collections.abc import Iterable, Sequence

from neuro_decisions.model.citations import pull_requests
from neuro_decisions.model.statements import WHOLE_COMMIT, Place, Revert
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.subject_line import plain_title, reverted_title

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
    r"|(?:^|\n)(?:This\s+is\s+a\s+p|P)art(?:ial(?:ly)?|ly)\s+reverts?\b"
)
_TITLED_IN_PART = (
    r"(?i)^(?:part(?:ial)?ly|partial revert|parts? of|some of)\b|(?:\(partial(?:ly)?\)|in part)$"
)
# Groups: a project, a sign and a number; an address's kind of request and number; a hash.
_TARGET = (
    r"(?:(?:pull request|merge request|PR|MR) )?([\w./-]*)([#!])(\d{1,9})"
    r"|https?://\S+/(pull|pulls|merge_requests)/(\d{1,9})/?"
    rf"|(?:https?://\S+/commit/|commit )?`?({_HASH})`?"
)
_SAYS_SO = r"(?:This reverts|Reverts?:?) +(.+?)(?: \(\".+\"\))?\.?"
_BUTTON = r"Merge pull request #\d+ from \S+/revert-(\d{1,9})-\S*"


def _listed(text: str, *, foreign: bool) -> list[tuple[str | None, str | None]]:
    """The hash or the request of each item, if the text is a list of those and nothing else.

    Only with `foreign` does one count whose project is named, which may well be another.
    """
    found: list[tuple[str | None, str | None]] = []
    for item in re.split(r",? and |[,;] *| +(?=[0-9a-f]{7})", text):
        if not (match := re.fullmatch(_TARGET, item)):
            return []
        project, sign, number, kind, linked, commit = match.groups()
        if commit:
            found.append((commit, None))
        elif foreign or not (project or kind):
            found.append((None, (sign or ("!" if "merge" in kind else "#")) + (number or linked)))
    return found


def _named_otherwise(title: str, lines: Sequence[str]) -> list[tuple[str | None, str | None]]:
    """What a forge's or a conventional message names, in place of git's own sentence."""
    is_revert = bool(reverted_title(title) or re.match(r"(?i)(?:Merged PR \d+: )?revert\b", title))
    conventional = re.match("(?i)revert[(!:]", title) and reverted_title(title)
    said = [m[1] for line in (title, *lines) if (m := re.fullmatch(_SAYS_SO, line))]
    found = [one for text in said for one in _listed(text, foreign=is_revert)]
    if found or not conventional:
        return found
    refs = [m[1] for line in lines if (m := re.fullmatch(r"(?i:refs?):?\s+(.+?)\.?", line))]
    items = (item for text in (conventional, *refs) for item in re.split(r",\s*", text))
    found = [one for item in items for one in _listed(item, foreign=False)]
    return [one for one in found if one[0]] or found  # beside a hash, a number is an issue's


def _by_the_button(section: MessageSection) -> list[Revert]:
    """GitHub's Revert button puts the request's number in the name of its branch, and no commit."""
    branch = re.fullmatch(_BUTTON, section.title)
    quoted = branch and section.lines and reverted_title(section.lines[0])
    return [Revert(0, None, None, quoted, f"#{branch[1]}")] if branch and quoted else []


def _by_its_title(number: int, section: MessageSection, title: str, quoted: str) -> Revert:
    """One that names nothing outright, though it may give a number in passing."""
    if bitbucket := re.search(r" \(pull request (#\d{1,9})\)$", quoted):
        return Revert(number, None, None, quoted, bitbucket[1])
    said = re.finditer(rf"(?i:\brevert(?:s|ing| of)?:? )({_TARGET})", "\n".join(section.lines))
    hints = [request for one in said for _, request in _listed(one[1], foreign=True) if request]
    if title[-1] != '"':  # with no quotation marks, a number may be part of what it quotes
        hints += pull_requests(section.title)
    return Revert(number, None, None, quoted, None, tuple(hints))


def _in_section(number: int, section: MessageSection, title: str) -> list[Revert]:
    quoted, body = reverted_title(title), "\n".join(section.lines)
    if not (quoted or "evert" in body or "evert" in title):
        return []
    body, in_part = re.subn(_IN_PART, "", body)  # which leaves a decision STALE, no more
    if in_part or (quoted and title[-1] != '"' and re.search(_TITLED_IN_PART, quoted)):
        quoted, in_part = None, True
    found = []
    for hashes, subject, mainline in re.findall(_NAMED, body):
        for commit in re.findall(_HASH, hashes):
            named = quoted or subject.replace("\n", " ") or None
            found.append(Revert(number, commit, mainline or None, named))
            quoted, subject = None, ""  # a title speaks for one hash at most
    if found or in_part:
        return found
    if not number and (pressed := _by_the_button(section)):
        return pressed
    for commit, request in _named_otherwise(title, section.lines):
        found.append(Revert(number, commit, None, quoted, request))
        quoted = None
    return [_by_its_title(number, section, title, quoted)] if quoted else found


def read_reverts(sections: list[MessageSection], titles: list[str]) -> list[Revert]:
    found = [
        revert
        for number, (section, title) in enumerate(zip(sections, titles, strict=True))
        for revert in _in_section(number, section, title)
    ]
    own = [revert for revert in found if not revert.section]
    inner = [revert for revert in found if revert.section]
    if not inner:
        return own
    # A squash takes its title from its request, and its sections say what really happened. But
    # only the request may have the number.
    titled = {revert.title: revert for revert in own}
    return [revert for revert in own if revert.commit] + [
        one._replace(request=one.request or outer.request, hints=one.hints or outer.hints)
        for one in inner
        for outer in [titled.get(one.title, one)]
    ]


def requests_of(title: str, body: str = "") -> list[str]:
    """The requests that a commit or a section came by, the one that brought it here last."""
    if plain_title(title).endswith('"'):
        title = title.rpartition('"')[2]  # a revert quotes the number of another
    found = list(pull_requests(f"{title}\n{body}"))
    if title.startswith("Merged PR "):  # Azure DevOps writes `!12` for what it merges as `PR 12`
        found[:1] = [f"!{found[0][1:]}"] if found else []
    return found[-1:] if reverted_title(plain_title(title)) else found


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
