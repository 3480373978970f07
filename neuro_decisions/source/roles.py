"""What a file is for, told from its path."""

import re
from functools import lru_cache

from neuro_decisions.model.citations import is_test
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.languages import extension, language_of
from neuro_decisions.source.syntax import syntax_of

SOURCE = "source"  # code and settings
DOCS = "docs"
TESTS = "tests"
TOOLING = "tooling"  # the settings of editors and of git, which often ride along in a commit
DATA = "data"  # records, checksums and release notes: they change while every decision holds

_PROSE = ("md", "markdown", "mdx", "rst", "txt", "adoc")
_UNSUFFIXED_PROSE = ("readme", "license", "licence", "copying", "notice", "authors")
_NOT_PROSE = r"(?:^|/)(?:cmakelists|robots|constraints|[^/]*requirements[^/]*(?:/[^/]+)?)\.txt$"
_RECORDS = (
    *("csv", "tsv", "jsonl", "ndjson", "geojson", "log", "dat", "har", "po", "pot"),
    *("parquet", "avro", "arrow", "sqlite", "sqlite3", "npy", "npz"),
    *("md5", "sha1", "sha256", "sha512", "sum"),
)
_MAY_BE_RECORDS = ("json", "yaml", "yml", "xml", "txt")
_DATA = r"(?:^|/|[_.-](?=\w+\.\w+$))(?:data|datasets?|results|golden|locales|translations)[/.]"
_FIXTURES = r"(?:^|/)(?:_*fixtures?_*|test_?data|cassettes)/"
_TOOLING = r"(?:^|/)\.(?:\w*ignore|editorconfig|mailmap)$|^\.(?!git|circleci|buildkite|husky)[^/]+/"
_CHECKSUMS = r"(?:^|/)(?:checksums?|(?:sha\d*|md5)sums?)(?:\.txt|\.json)?$"
_NOTES = r"(?:^|/)(?:release[-_ ]?(?:notes?|body)|releases/|changelogs?/|whats[-_]?new)"


def is_for_tests(path: str) -> bool:
    return is_test(path) or bool(re.search(_FIXTURES, path.lower()))


def are_alike(path: str, other: str) -> bool:
    """Whether code could move between two files and still be what it was."""
    return (
        path != other
        and syntax_of(path, "") is syntax_of(other, "")
        and role_of(path) == role_of(other)
        and not is_generated_path(other)
    )


@lru_cache(4096)
def role_of(path: str) -> str:
    lower, suffix = path.lower(), extension(path)
    is_prose = suffix in _PROSE and not re.search(_NOT_PROSE, lower)
    if language_of(path) is None and (
        suffix in _RECORDS
        or re.search(_CHECKSUMS, lower)
        or (suffix in _MAY_BE_RECORDS and re.search(f"{_DATA}|{_FIXTURES}", lower))
        or (is_prose and re.search(_NOTES, lower))
    ):
        return DATA
    if is_for_tests(path):
        return TESTS
    if not is_prose and language_of(path) is None and re.search(_TOOLING, lower):
        return TOOLING
    return DOCS if is_prose or lower.rpartition("/")[2] in _UNSUFFIXED_PROSE else SOURCE
