"""From a commit message to the decisions, links, verdicts and reverts that it carries."""

import re

from neuro_decisions.model.identity import (
    FORMERLY,
    ID_LENGTH,
    bare_reference,
    decision_id,
    qualified,
)
from neuro_decisions.model.marks import CODE, split_marks
from neuro_decisions.model.statements import (
    INVALIDATES,
    REAFFIRMS,
    TAKES_BACK,
    Record,
    Reference,
    Revert,
    Statement,
)
from neuro_decisions.model.subjects import (
    LONGEST_SUBJECT,
    backticked_symbols,
    stated_subjects,
    unique,
)
from neuro_decisions.model.text import shorten
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.trailers import decided_in
from neuro_decisions.trailers.chores import is_release
from neuro_decisions.trailers.groups import hashed_text, naming_lines, share_out
from neuro_decisions.trailers.guard_lines import guards_among, skipped
from neuro_decisions.trailers.reverts import read_reverts
from neuro_decisions.trailers.squashes import MessageSection, split_sections
from neuro_decisions.trailers.subject_line import plain_title
from neuro_decisions.trailers.vocabulary import (
    CONSTRAINT_KEYS,
    DECIDED_IN,
    DECISION,
    DETAIL_KEYS,
    FORMER_ID,
    GUARD_KEYS,
    LINK_KEYS,
    LORE_ID,
    REJECTED_KEYS,
    SUBJECTS,
    VERDICT_KEYS,
    Trailer,
    plain_key,
    scope_of,
)

LONGEST_MESSAGE = 1_000_000
LONGEST_VALUE = 10_000
LONGEST_CONTEXT = 4_000
MOST_RECORDS = 1_000
MOST_ITEMS = 200  # subjects, or other lines, of one decision

# Groups: what parts it from the one before, and the reference. A remark in brackets may follow.
_REFERENCE = (
    r"\s*+(?:\([^()]{0,300}\)\s*+(?=[,;]))?([,;]|and\s)?\s*+(?:and\s++)?"
    r"(?:\[?(?i:id|decision)\s++)?((?:[^\s,;—#]{1,200}#)?(?i:ADR) \d+|[^\s,;—]+)"
)
_LIKE_AN_ID = r"(?=.*\d)[0-9a-f]{4,}|[a-f]{8}|[a-f]{12}|adr-\d+|r-\w+"


class Message(NamedTuple):
    titles: tuple[str, ...]  # of each section
    records: tuple[Record, ...]
    references: tuple[Reference, ...]
    reverts: tuple[Revert, ...]
    warnings: tuple[str, ...]
    names_earlier: bool = False  # something in it has a `Decided-in:`

    @property
    def statements(self) -> list[Statement]:
        return [*self.records, *self.references, *self.reverts]


def _record(
    section: MessageSection, number: int, written: list[Trailer], warnings: list[str]
) -> Record | None:
    def cut(value: str) -> str:
        if len(value) > LONGEST_VALUE:
            warnings.append(f"a trailer was cut to {LONGEST_VALUE:,} characters")
        return shorten(value, LONGEST_VALUE)

    def bounded(items: tuple[str, ...]) -> tuple[str, ...]:
        if len(items) > MOST_ITEMS:
            warnings.append(f"only the first {MOST_ITEMS} subjects or lines of a kind were kept")
        return items[:MOST_ITEMS]

    def values(*keys: str) -> tuple[str, ...]:
        if given.keys().isdisjoint(keys):
            return ()
        return bounded(unique([cut(value) for key, value in group if key in keys]))

    scoped = [line for line in written if line.key[-1] == ")"]
    group = [Trailer(plain_key(key), value) for key, value in written] if scoped else written
    given = dict(group)
    decided = given.get(DECISION)
    if not (naming := naming_lines(written)):
        guards = [line for line in group if line.key in GUARD_KEYS]
        warnings += [skipped(line, f"it has no '{DECISION}:' to go with") for line in guards[:1]]
        return None
    rationale = cut(decided or section.title)
    stated = unique(name for line in values(SUBJECTS) for name in stated_subjects(line))
    if any(len(name) > LONGEST_SUBJECT for name in stated):
        warnings.append(f"a subject of more than {LONGEST_SUBJECT} characters was skipped")
    details = [(key, cut(value)) for key, value in group if key in DETAIL_KEYS]
    if scoped:
        scopes = unique(filter(None, (scope_of(key) for key, _ in (*naming, *scoped))))
        details.insert(0, ("Scope", cut(", ".join(scopes))))
    return Record(
        id=decision_id(hashed_text(naming)),
        source="trailer" if decided else "lore",
        rationale=rationale,
        stated=bounded(tuple(name for name in stated if len(name) <= LONGEST_SUBJECT)),
        mentioned=bounded(backticked_symbols(rationale)),
        rejected=values(*REJECTED_KEYS),
        constraints=values(*CONSTRAINT_KEYS),
        details=tuple(details[:MOST_ITEMS]),
        aliases=(
            *values("Record-Id"),
            *(name.split()[0] for name in values(LORE_ID)),
            *(FORMERLY + name for name in values(FORMER_ID)),
        ),
        section=number,
        guards=guards_among(group, warnings),
        context=shorten(section.prose, LONGEST_CONTEXT),
        chore=not decided and is_release(section.title),
        decided_in=decided_in.of_record(group) if DECIDED_IN in given else (),
    )


def _targets(kind: str, value: str) -> tuple[list[str], str]:
    """The references that a value starts with, and the words after them."""
    if kind in ("affects", "derives_from", "motivates"):
        return [item.strip(" `") for item in value.split(",") if item.strip(" `")], ""
    targets: list[str] = []
    position = 0
    while match := re.compile(_REFERENCE).match(value, position):
        target = match[2].rstrip(".:]").strip("`")
        # A reason may well begin with a year, or with the hash of a commit.
        is_year = target.isdecimal() and len(target) < ID_LENGTH and value[match.end() :][:1] == " "
        listed = (match[1] or kind != INVALIDATES) and not is_year
        is_name = re.fullmatch(_LIKE_AN_ID, bare_reference(target)) or qualified(target)
        if targets and not (listed and is_name):
            break
        targets.append(target)
        position = match.end()
    return targets, value[position:].lstrip(" ,:;—–|").removeprefix("- ")


def _cut_before_marks(value: str) -> str:
    """The code that a `Reaffirms:` saw may be thousands of files, and without it that is any."""
    words, marks = split_marks(CODE, value) if len(value) > LONGEST_VALUE else (value, None)
    return shorten(words, LONGEST_VALUE) + (f" [{CODE}: {marks}]" if marks else "")


def _references(number: int, group: list[Trailer], record: Record | None) -> list[Reference]:
    found = []
    holder = record.id if record else None
    for (key, value), named in zip(group, decided_in.below(group), strict=True):
        if key in VERDICT_KEYS or key in LINK_KEYS:
            kind = key.lower().replace("-", "_")
            targets, reason = _targets(kind, _cut_before_marks(value))
            if record and kind not in (INVALIDATES, REAFFIRMS, TAKES_BACK):
                named = record.decided_in  # it is part of the decision
            found += [Reference(kind, target, holder, reason, number, named) for target in targets]
    return found


def _placed(revert: Revert, section: MessageSection) -> Revert:
    """A `Decided-in:` speaks for a revert only where it has nothing else to speak for."""
    if {trailer.key for trailer in section.trailers} != {DECIDED_IN}:
        return revert
    return revert._replace(decided_in=decided_in.below(section.trailers)[0])


def read_sections(sections: list[MessageSection]) -> Message:
    records: list[Record] = []
    references: list[Reference] = []
    warnings: list[str] = []
    for number, section in enumerate(sections):
        for group in share_out(section.trailers):
            if len(records) == MOST_RECORDS:
                warnings.append(f"only the first {MOST_RECORDS:,} decisions were kept")
                break
            record = _record(section, number, group, warnings)
            if record:
                records.append(record)
            references += _references(number, group, record)
    titles = [plain_title(section.title) for section in sections]
    reverts = [_placed(one, sections[one.section]) for one in read_reverts(sections, titles)]
    said: list[Statement] = [*records, *references, *reverts]
    meant = {one.section for one in said if one.decided_in}
    if any(DECIDED_IN in dict(s.trailers) for n, s in enumerate(sections) if n not in meant):
        warnings.append(f"a '{DECIDED_IN}:' has no decision or verdict above it")
    return Message(
        tuple(titles),
        tuple(records),
        tuple(references),
        tuple(reverts),
        unique(warnings),
        bool(meant),
    )


def read_message(message: str, author: str = "") -> Message:
    """Everything that we take from one commit message."""
    if len(message) <= LONGEST_MESSAGE:
        return read_sections(split_sections(message, author))
    # The subject is at the start, and the trailers are at the end.
    half = LONGEST_MESSAGE // 2
    start, end = message[:half].rpartition("\n")[0], message[-half:].partition("\n")[2]
    read = read_sections(split_sections(f"{start or message[:200]}\n\n{end}", author))
    warning = f"the middle of a message of more than {LONGEST_MESSAGE:,} characters was skipped"
    return read._replace(warnings=(*read.warnings, warning))
