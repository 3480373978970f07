"""The files and folders that a decision file seems to govern."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, dirname

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.scope.commits import NAMES, Work
from neuro_decisions.lint.scope.text import Citation, Proposed
from neuro_decisions.model.decision import cite
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import is_generic, literal_prefix
from neuro_decisions.model.similarity import terms
from neuro_decisions.model.statements import Record
from neuro_decisions.model.text import counted
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import DOCS, SOURCE, role_of

_BESIDE_THE_POINT = (
    ".adr-dir",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".pdf",
    ".drawio",
    ".puml",
)
_FEWEST_FOR_A_FOLDER = 3
_MAIN_LEVELS = 2


class Layout:
    """HEAD's files that a decision could govern: no prose, picture or output."""

    def __init__(self, ws: Workspace, record: Record) -> None:
        home = f"{dirname(str(record.path))}/"
        self.files = {
            path
            for path in ws.tree.everything()
            if role_of(path) != DOCS
            and not (path.startswith(home) or path.lower().endswith(_BESIDE_THE_POINT))
            and not is_generated_path(path, ws.settings.generated)
        }
        self.folders = Counter(folder for path in self.files for folder in _above(path))

    def covered(self, glob: str) -> int:
        prefix = literal_prefix(glob)
        return sum(matches(glob, path) for path in self.files if path.startswith(prefix))

    def is_narrow(self, glob: str) -> bool:
        return 0 < self.covered(glob) <= max(len(self.files) // 3, _FEWEST_FOR_A_FOLDER)

    def meant_by(self, written: str) -> str | None:
        """The one file or folder with this path, or whose path ends so; or a glob as it is."""
        path = written.removeprefix("./").strip("/")
        if "*" in path:
            return path if "/" in path else None
        if "/" not in written and "." not in path:
            return path if path in self.files else None
        places = (*self.files, *self.folders)
        found = [p for p in places if p == path] or [
            p for p in places if p.endswith(f"/{path}") and ("/" in path or not is_generic(path))
        ]
        if len(found) != 1:
            return None
        return found[0] if found[0] in self.files else f"{found[0]}/**"


def _above(path: str) -> Iterator[str]:
    while path := dirname(path):
        yield path


def declared(ws: Workspace, record: Record) -> Iterator[Proposed]:
    for glob in record.applies_to:
        if count := sum(1 for _ in ws.tree.matching(glob)):
            yield Proposed(glob, f"its `files:` lists it; it covers {counted(count, 'file')}")


def in_text(layout: Layout, cited: Iterable[Citation]) -> Iterator[Proposed]:
    for citation in cited:
        area = layout.meant_by(citation.text)
        if area and layout.is_narrow(area) and (citation.decisive or citation.times > 1):
            yield Proposed(area, citation.where)


def _folded(layout: Layout, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each path with its area: its folder, where these are several and most of what that holds."""
    shares = Counter(map(dirname, paths))
    for path in paths:
        share = shares[folder := dirname(path)]
        whole = folder and share >= _FEWEST_FOR_A_FOLDER and share * 2 > layout.folders[folder]
        yield path, f"{folder}/**" if whole else path


def in_commits(layout: Layout, work: Sequence[Work]) -> Iterator[Proposed]:
    """Most commits that name it do so in passing: a file must be in two, unless there is one."""
    alone = sum(each.how == NAMES for each in work if each.files) == 1
    changers: dict[str, list[Work]] = {}
    for each in work:
        for path in filter(layout.files.__contains__, each.files):
            changers.setdefault(path, []).append(each)
    sure = [
        path
        for path, by in sorted(changers.items(), key=lambda item: -len(item[1]))
        if by[0].how != NAMES or len(by) > 1 or alone
    ]
    for path, area in _folded(layout, sure):
        first, *others = changers[path]
        more = f", as did {counted(len(others), 'other')}" if others else ""
        yield Proposed(area, f"{cite(first.commit, None)}, which {first.how}, changed it{more}")


def in_title(layout: Layout, title: str) -> Iterator[Proposed]:
    """The main parts of the project whose names it says. Deeper folders share words by chance."""
    said = terms(title)
    names = Counter(map(basename, layout.folders))
    for folder in sorted(f for f in layout.folders if f.count("/") < _MAIN_LEVELS):
        words = terms(basename(folder))
        is_named = words and words <= said and names[basename(folder)] == 1
        if is_named and role_of(f"{folder}/file") == SOURCE and layout.is_narrow(folder):
            yield Proposed(f"{folder}/**", "its title has the folder's name")
