"""Which of a message's lines make up each of its records, and the words that give it its id."""

from collections.abc import Sequence

from neuro_decisions.trailers.vocabulary import (
    DECISION,
    GUARD_KEYS,
    REASON_KEYS,
    SUBJECTS,
    Trailer,
    plain_key,
    scope_of,
)

Group = list[Trailer]


def _by_position(trailers: Sequence[Trailer], keys: list[str]) -> list[Group]:
    order = [key for key in keys if key in (SUBJECTS, DECISION)]
    first = SUBJECTS if order == [SUBJECTS, DECISION] * (len(order) // 2) else DECISION
    groups: list[Group] = [[]]
    begun = False
    for trailer, key in zip(trailers, keys, strict=True):
        if key == first:
            if begun:
                groups.append([])
            begun = True
        groups[-1].append(trailer)
    subjects = [trailer for trailer in trailers if trailer.key == SUBJECTS]
    if len(subjects) == 1 and subjects[0] in groups[-1]:
        for group in groups[:-1]:
            group.append(subjects[0])
    return groups


def _with_guards_above(trailers: Sequence[Trailer], groups: list[Group]) -> list[Group]:
    """Where guards open the lines and a decision ends them, each goes with the one below."""
    shared = [[line for line in group if line.key not in GUARD_KEYS] for group in groups]
    number = 0
    for line in trailers:
        number += plain_key(line.key) == DECISION
        if line.key in GUARD_KEYS:
            shared[number].append(line)
    return shared


def _by_scope(groups: list[Group]) -> list[Group]:
    """`rejected(db):` goes with a `decision(db):`, wherever that stands."""
    scopes = [
        next(scope_of(key) for key, _ in group if plain_key(key) == DECISION) for group in groups
    ]
    nearest = {scope: number for number, scope in reversed([*enumerate(scopes)]) if scope}
    shared: list[Group] = [[] for _ in groups]
    for number, group in enumerate(groups):
        if scope := scopes[number]:
            nearest[scope] = number
        for line in group:
            shared[nearest.get(scope_of(line.key), number)].append(line)
    return shared


def share_out(trailers: Sequence[Trailer]) -> list[Group]:
    """Each decision with the lines that go with it; one group when there is none."""
    written, keys = {key for key, _ in trailers}, [plain_key(key) for key, _ in trailers]
    if DECISION in keys and DECISION not in written and not written.isdisjoint(REASON_KEYS):
        lore = [line for line in trailers if not scope_of(line.key)]  # which keeps its own id
        return [lore, *share_out([line for line in trailers if scope_of(line.key)])]
    if keys.count(DECISION) < 2:
        return [list(trailers)]
    groups = _by_position(trailers, keys)
    order = [key for key in keys if key in (DECISION, *GUARD_KEYS)]
    if order[0] != order[-1] == DECISION:
        groups = _with_guards_above(trailers, groups)
    return _by_scope(groups)


def naming_lines(group: Group) -> Group:
    """Those that give it its id: its decision, or else its reasons. None where it is no record."""
    return (
        [line for line in group if plain_key(line.key) == DECISION]
        or [line for line in group if line.key in REASON_KEYS]
        or [line for line in group if plain_key(line.key) in REASON_KEYS]
    )


def hashed_text(naming: Group) -> str:
    if plain_key(naming[0].key) == DECISION:
        return naming[0].value
    return "\n".join(f"{plain_key(key)}: {value}" for key, value in naming)
