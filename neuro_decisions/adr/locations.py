"""Which folders hold decision files, and which files in them are decisions."""

import re

from neuro_decisions.adr.file_kinds import SUFFIXES
from neuro_decisions.adr.languages import everywhere, unaccented

DEFAULT_FOLDER = "docs/decisions"

_FOLDERS = frozenset(
    (
        *("adr", "adrs", "madr", "decisions", "decision-records", "decision-log"),
        *("architecture-decisions", "architecture-decision-records", "design-decisions"),
        *("architectural-decisions", "architectural-decision-records"),
        *("architecture-decision-record", "architectural-decision-record", "decision-record"),
    )
)
_FOLDER_WORDS = frozenset(
    ("adr", "adrs", "decision", "decisions", *map(unaccented, everywhere("files", "folder")))
)
_EXAMPLES = ("example", "examples", "samples")
_TEMPLATES = frozenset(map(unaccented, everywhere("files", "template")))
_NOT_OURS = frozenset(
    (
        # A folder of `modelos` is as likely to be code.
        *(name + end for name in _TEMPLATES if name[:5] != "model" for end in ("", "s", "n")),
        *("test", "tests", "testdata", "test-data", "fixture", "fixtures", "e2e", "mocks"),
        *("snapshots", "template", "templates"),
        *("node-modules", "vendor", "third-party", "site-packages", "venv"),
    )
)
_TEST_SUFFIXES = ("-tests", "-test", "-fixtures")
_ABOUT_THE_FOLDER = frozenset(
    (
        *("readme", "index", "toc", "summary", "contents", "contributing", "changelog", "license"),
        *("agents", "agent", "claude", "gemini", "qwen", "copilot-instructions", "skill"),
        *map(unaccented, everywhere("files", "index")),
    )
)
# In a folder that holds one record, the record's file may have one of these names.
_FRONT_PAGES = ("readme", "index", "_index")
_THE_RECORD = (*_FRONT_PAGES, "adr", "decision", "record")
_TEMPLATE_WORDS = frozenset(
    (
        *("template", "adr", "madr", "architecture", "decision", "record", "nygard", "bare"),
        *("minimal", "short", "long", "full", "simple", "new", "blank", "v"),
        *("xxx", "xxxx", "nnn", "nnnn", "decisao", "entscheidung", *_TEMPLATES),
    )
)
_BLANK_NUMBER = r"(?:adr[-_]?)?(?:n{3,4}|x{3,4}|yyyy(?:mmdd)?)(?![a-z])"
_DATED = r"((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)"
_NUMBERED = r"(?:(?:[a-z]+[-_])?adr[-_ ]?(?:[a-z]+[-_])?|nr[-_. ]{0,2})?([0-9]{1,6})(?![0-9a-z])"


def _plain(name: str) -> str:
    return unaccented(name).replace("_", "-").strip("-.")


def _file_stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def is_front_page(path: str) -> bool:
    """A README or an index, which may be the record of a folder that holds only one."""
    return _file_stem(path).lower() in _FRONT_PAGES and path.lower().endswith(SUFFIXES)


def _has_own_folder(path: str) -> bool:
    """`0007-queues/README.md`; not `2026/README.md`, nor `09-decisions/README.md`."""
    if _file_stem(path).lower() not in _THE_RECORD:
        return False
    folder = path.rpartition("/")[0].rpartition("/")[2].lower()
    if re.fullmatch(r"(?:19|20)\d\d(?:[-_](?:\d\d|q\d))?", folder):
        return False
    numbered = re.match(_DATED, folder) or re.match(_NUMBERED, folder)
    return bool(numbered and _plain(folder[numbered.end() :]) not in _FOLDERS)


def name_of(path: str) -> str:
    """What a record is called: its file less the suffix, or the folder that it has to itself."""
    return path.split("/")[-2] if _has_own_folder(path) else _file_stem(path)


def home_of(path: str) -> str:
    """The folder in which it lies beside other records."""
    folder = path.rpartition("/")[0]
    return folder.rpartition("/")[0] if _has_own_folder(path) else folder


def _stem(path: str) -> str:
    return name_of(path).lower()


def hints_at_decisions(folder: str) -> bool:
    """Whether a word of its name does, as in `08-decisions` or `tech-adrs`."""
    words = re.findall(r"[^\W\d_]+", unaccented(folder.rpartition("/")[2]))
    return not _FOLDER_WORDS.isdisjoint(words)


def is_foreign(folder: str, *, examples: bool = True) -> bool:
    """Whether a folder is, or lies in, test data, a template or someone else's code."""
    names = map(_plain, folder.split("/"))
    return any(
        name in _NOT_OURS or name.endswith(_TEST_SUFFIXES) or (examples and name in _EXAMPLES)
        for name in names
    )


def usual_folder(path: str) -> str | None:
    """The folder above `path` whose name says that it holds decisions, if there is one."""
    names = path.split("/")[:-1]
    for depth, name in enumerate(names, 1):
        if _plain(name) in _FOLDERS:
            return None if is_foreign("/".join(names[:depth])) else "/".join(names[:depth])
    return None


def is_named_adr(path: str) -> bool:
    """Whether a file says by its own name, such as `adr-007-x.md`, what it is."""
    stem = _file_stem(path).lower()
    return stem.startswith("adr") and number_of(path) is not None and is_record_name(path)


def is_record_name(path: str) -> bool:
    """False for what sits beside decisions: templates, indexes, READMEs, pictures."""
    stem = _stem(path)
    if not path.lower().endswith(SUFFIXES) or stem.startswith((".", "_")):
        return False
    numbered = re.match(_NUMBERED, stem)
    name = stem[numbered.end() :] if numbered else stem.partition(".")[0]  # template.en.md
    words = re.findall(r"[^\W\d_]+", unaccented(name))
    if re.match(_BLANK_NUMBER, stem):
        return False
    # In 0003-modelo.md it is a model, and the two letters of adr-template-de.md are a language.
    is_first = not numbered or int(numbered[1]) == 0
    if "template" in words or (is_first and not _TEMPLATES.isdisjoint(words)):
        telling = [word for word in words if not (is_first and len(word) == 2 and word.isascii())]
        if _TEMPLATE_WORDS.issuperset(telling):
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


def is_numbered(path: str) -> bool:
    return number_of(path) is not None or date_of(path) is not None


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
