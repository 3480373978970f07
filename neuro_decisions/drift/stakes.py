"""What a decision has at stake in a file: which of its lines count, and how central the file is."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from neuro_decisions.drift import judge
from neuro_decisions.source import roles
from neuro_decisions.source.names import name_parts
from neuro_decisions.source.routine_lines import is_a_pin, is_a_stamp
from neuro_decisions.source.version import Version

_BY_ROLE = {roles.DOCS: judge.DOCS, roles.TESTS: judge.TESTS, roles.TOOLING: judge.TOOLING}


class Stake(NamedTuple):
    level: int
    lines: Set[int]  # indices into the version's code
    tests: Set[int] = frozenset()  # written beside `lines`, in the same file


def is_named(path: str, subjects: Sequence[str]) -> bool:
    """Whether a subject is this file, or a folder above it."""
    names = (subject.removeprefix("./").strip("/") for subject in subjects if "/" in subject)
    return path.rpartition("/")[2] in subjects or any(f"/{name}/" in f"/{path}/" for name in names)


def mention_of(subjects: Sequence[str]) -> re.Pattern[str] | None:
    """Finds the name of any subject, as a whole word."""
    names = [
        subject if re.fullmatch(r"[\w@/-]+", subject) else "".join(name_parts(subject)[-1:])
        for subject in subjects
    ]
    either = "|".join(map(re.escape, filter(None, names)))
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)") if either else None


def stake_in(
    version: Version, lines: Set[int], subjects: Sequence[str], *, defines: bool = False
) -> Stake:
    """Of a decision that wrote these lines of a version, or deleted them."""
    if is_named(version.path, subjects):
        return Stake(judge.HAS_SUBJECT, lines)
    level = _BY_ROLE.get(roles.role_of(version.path), judge.SOURCE)
    mention = mention_of(subjects) if level == judge.SOURCE else None
    own, tests, wiring, mentions = set(), set(), set(), False
    for index in lines:
        number, line = version.code.numbers[index], version.line(index)
        if level == judge.SOURCE and any(number in module for module in version.test_modules):
            tests.add(index)
        elif number in version.imports:
            wiring.add(index)
        elif mention and mention.search(line):
            own.add(index)
            mentions = True
        elif not is_a_stamp(line):
            own.add(index)
        elif level == judge.SOURCE and is_a_pin(version.path, line):
            wiring.add(index)
    if len(own) < len(lines) and not any(map(version.words, own)):
        own = set()  # the brackets around imports, tests or a version
    if defines:
        return Stake(level if level == judge.TESTS else judge.HAS_SUBJECT, own, tests)
    if own:
        return Stake(judge.USES_SUBJECT if mentions else level, own, tests)
    if tests:
        return Stake(judge.TESTS, tests)
    return Stake(min(level, judge.WIRING) if wiring else judge.NOTHING, wiring)
