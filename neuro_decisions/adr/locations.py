"""Which folders hold decision files, and which files in them are decisions."""

import re

DEFAULT_FOLDER = "docs/decisions"
SUFFIXES = (".md", ".markdown", ".mdx")
# A folder with one of these is a package, and may have decisions of its own.
MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "cargo.toml", "go.mod", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "composer.json", "gemfile", "mix.exs"),
)

_FOLDERS = frozenset(
    (
        *("adr", "adrs", "madr", "decisions", "decision-records", "decision-log"),
        *("architecture-decisions", "architecture-decision-records", "design-decisions"),
        *("architectural-decisions", "architectural-decision-records"),
    )
)
_NOT_OURS = frozenset(
    (
        *("test", "tests", "testdata", "test-data", "fixture", "fixtures", "e2e", "mocks"),
        *("snapshots", "template", "templates", "example", "examples", "samples"),
        *("node-modules", "vendor", "third-party", "site-packages", "venv"),
    )
)
_TEST_SUFFIXES = ("-tests", "-test", "-fixtures")
_ABOUT_THE_FOLDER = frozenset(
    ("readme", "index", "toc", "summary", "contents", "contributing", "changelog", "license")
)
_TEMPLATE_WORDS = frozenset(
    (
        *("template", "adr", "madr", "architecture", "decision", "record", "nygard", "bare"),
        *("minimal", "short", "long", "full", "simple", "new", "blank", "v"),
        *("xxx", "xxxx", "nnn", "nnnn"),
    )
)
_BLANK_NUMBER = r"(?:adr[-_]?)?(?:n{3,4}|x{3,4}|yyyy(?:mmdd)?)(?![a-z])"
_DATED = r"((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)"
_NUMBERED = r"(?:(?:[a-z]+[-_])?adr[-_ ]?(?:[a-z]+[-_])?)?([0-9]{1,6})(?![0-9a-z])"


def _plain(name: str) -> str:
    return name.lower().replace("_", "-").strip("-.")


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].lower()


def is_foreign(folder: str) -> bool:
    """Whether a folder is, or lies in, test data, a template or someone else's code."""
    names = map(_plain, folder.split("/"))
    return any(name in _NOT_OURS or name.endswith(_TEST_SUFFIXES) for name in names)


def usual_folder(path: str) -> str | None:
    """The folder above `path` whose name says that it holds decisions, if there is one."""
    names = path.split("/")[:-1]
    for depth, name in enumerate(names, 1):
        if _plain(name) in _FOLDERS:
            return None if is_foreign("/".join(names[:depth])) else "/".join(names[:depth])
    return None


def is_named_adr(path: str) -> bool:
    """Whether a file says by its own name, such as `adr-007-x.md`, what it is."""
    stem = _stem(path)
    return stem.startswith("adr") and number_of(path) is not None and is_record_name(path)


def is_record_name(path: str) -> bool:
    """False for what sits beside decisions: templates, indexes, READMEs, pictures."""
    stem = _stem(path)
    if not path.lower().endswith(SUFFIXES) or stem.startswith((".", "_")):
        return False
    numbered = re.match(_NUMBERED, stem)
    name = stem[numbered.end() :] if numbered else stem.partition(".")[0]  # template.en.md
    words = re.findall(r"[^\W\d_]+", name)
    if re.match(_BLANK_NUMBER, stem):
        return False
    if "template" in words and _TEMPLATE_WORDS.issuperset(words):
        return False
    if numbered:
        return int(numbered[1]) > 0 or not (words and _ABOUT_THE_FOLDER.issuperset(words))
    return _plain(name).removeprefix("adr-") not in _ABOUT_THE_FOLDER


def date_of(path: str) -> str | None:
    found = re.match(_DATED, _stem(path))
    return "-".join(found.groups()) if found else None


def number_of(path: str) -> int | None:
    found = None if date_of(path) else re.match(_NUMBERED, _stem(path))
    return int(found[1]) if found else None


def within(folder: str, relative: str) -> str | None:
    """`relative` as a path from the top of the repository, or None when it leaves it."""
    relative = relative.replace("\\", "/")
    if relative.startswith(("/", "~")) or relative[1:2] == ":" or "\0" in relative:
        return None
    names: list[str] = []
    for name in f"{folder}/{relative}".split("/"):
        if name.lower().rstrip(". ") == ".git" or (name == ".." and not names):
            return None
        if name == "..":
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return "/".join(names)
