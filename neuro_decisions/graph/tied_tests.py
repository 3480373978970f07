"""The tests worth running for some files, by how surely history ties each to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from neuro_decisions.git import history
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.graph.implementation import changed_files
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import is_test
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import extension

RECENT_COMMITS = 200
# A sweeping commit changes tests and files together that have nothing to do with each other.
WIDEST_COMMIT = 30
# In thousandths: one commit must say this much of a test, and all of them together that much.
_LEAST_TIE, _LEAST_TOTAL = 500, 1000

_PROSE = ("md", "mdx", "markdown", "rst", "txt", "adoc")
_SUPPORT = (
    r"(?:^|/)(?:_*(?:fixtures?|mocks|snapshots)_*|testdata)/|(?:^|/)(?:conftest|__init__)\.py$"
)
_AFFIX = r"^tests?[_-]|[_-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|Spec|IT)$"


def _is_written_code(ws: Workspace, path: str) -> bool:
    return extension(path) not in _PROSE and not is_generated_path(path, ws.settings.generated)


def _can_be_run(ws: Workspace, path: str) -> bool:
    is_data = extension(path) == "json" or re.search(_SUPPORT, path)
    return is_test(path) and not is_data and _is_written_code(ws, path) and bool(ws.tree.blob(path))


def _code(ws: Workspace, paths: Sequence[str]) -> list[str]:
    return [path for path in paths if not is_test(path) and _is_written_code(ws, path)]


def _by_hand(ws: Workspace, paths: Sequence[str]) -> Iterator[str]:
    """Less those that only their contents show to be built: a bundle changes with every test."""
    with Blobs(ws.repo) as blobs:
        for path in paths:
            source = blobs.read(blob) if (blob := ws.tree.blob(path)) else b""
            if source is not None and "\n" not in path and not looks_generated(path, source):
                yield path


def _name(path: str) -> str:
    """`fees`, for `fees.ts`, `fees/index.ts`, `test_fees.py` and `FeesTest.java`."""
    *folders, name = path.split("/")
    stem = re.sub(_AFFIX, "", name.partition(".")[0]).lower()
    if stem in ("index", "__init__", "mod"):
        return next((f.lower() for f in reversed(folders) if not is_test(f"{f}/")), stem)
    return stem


def _ties(ws: Workspace, code: set[str]) -> Iterator[tuple[str, str, str, int]]:
    """A test, a file that it was changed with, the commit, and how much that says, up to 1000."""
    commits = history.latest_touching(ws.repo, sorted(code), RECENT_COMMITS)
    for commit, changed in changed_files(ws, commits).items():
        tests, others = [p for p in changed if _can_be_run(ws, p)], _code(ws, changed)
        ours = [path for path in others if path in code]
        if ours and len(tests) + len(others) <= WIDEST_COMMIT and ws.graph[commit].parents:
            for test in tests:
                if namesake := next((p for p in ours if _name(p) == _name(test)), None):
                    yield test, namesake, commit, 1000
                else:
                    yield test, ours[0], commit, 1000 * len(ours) // (len(others) * len(tests))


def tests_of(ws: Workspace, paths: Sequence[str]) -> list[tuple[str, str | None, str]]:
    """The tests among these files, then the rest: each with a file and a commit that tie it."""
    code = set(_by_hand(ws, _code(ws, paths)[:500]))
    total, firmest = Counter[str](), dict[str, tuple[int, str, str]]()
    for test, beside, commit, tie in _ties(ws, code) if code else ():
        total[test] += tie
        if test not in firmest or tie > firmest[test][0]:
            firmest[test] = tie, beside, commit
    own = sorted((path for path in paths if _can_be_run(ws, path)), key=lambda path: -total[path])
    tied = [t for t, n in total.most_common() if n >= _LEAST_TOTAL and firmest[t][0] >= _LEAST_TIE]
    tied.sort(key=lambda test: _name(test) != _name(firmest[test][1]))
    return [
        *((test, None, "") for test in own),
        *((test, *firmest[test][1:]) for test in tied if test not in own),
    ]
