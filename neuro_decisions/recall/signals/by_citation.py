"""The decision files whose text names a file, or a distinctive name in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import file_name, is_generic, literal_prefix
from neuro_decisions.model.subjects import PROSE
from neuro_decisions.recall.features import A_FILE, A_FOLDER, A_NAME, ITS_GLOB, Cites, Signal
from neuro_decisions.store.index.citations import CitationRow, applying, cited_names, citing_paths

_LARGEST_FOLDER = 100  # files; `src/` says nothing of any one of them
_WIDEST_SPREAD = 12  # files of code that may have a name which is still distinctive
_SECONDS_TO_COUNT, _SECONDS_FOR_A_HOOK = 5, 1


def _spellings(path: str) -> Iterator[tuple[str, str]]:
    """How a text may name a file: by any ending of its path, or by a folder over it."""
    names = path.split("/")
    for at in range(len(names)):
        yield "/".join(names[at:]), A_FILE
        if at:
            yield "/".join(names[:at]) + "/", A_FOLDER


def _is_meant(ws: Workspace, term: str, how: str, path: str) -> bool:
    if how == A_FOLDER:
        return not any(islice(ws.tree.starting_with(term), _LARGEST_FOLDER, None))
    if term == path:
        return True
    alike = ws.tree.with_name([file_name(path)]).get(file_name(path), ())
    rivals = (p for p in alike if p != path and f"/{p}".endswith(f"/{term}") and ws.tree.blob(p))
    return not (any(rivals) or is_generic(term))


def cited_path_signals(ws: Workspace, paths: Collection[str]) -> list[Signal]:
    """Each one's `term` is the path."""
    spelt: dict[str, list[tuple[str, str]]] = {}
    for path in paths:
        for term, how in _spellings(path):
            spelt.setdefault(term, []).append((path, how))
    found = [
        (decision, how, path, f"its text names {term}", level)
        for term, decision, level in citing_paths(ws.index, spelt)
        for path, how in spelt[term]
        if _is_meant(ws, term, how, path)
    ]
    for glob, decision, level in applying(ws.index):
        near = (path for path in paths if path.startswith(literal_prefix(glob)))
        because = f"its `files:` has {glob}"
        found += [(decision, ITS_GLOB, p, because, level) for p in near if matches(glob, p)]
    sharing = Counter(tie[1:] for tie in {tie[:3] for tie in found})
    return [
        Signal(decision, Cites(how, sharing[how, path]), path, because, level)
        for decision, how, path, because, level in found
    ]


def spelt_in(text: str, names: Iterable[str]) -> set[str]:
    """Those that stand in it whole."""
    words = set(re.findall(r"\w+", text))

    def is_there(name: str) -> bool:
        if name.isidentifier():
            return name in words
        if not (words.issuperset(re.findall(r"\w+", name)) and name in text):
            return False
        return bool(re.search(rf"(?<!\w)(?<!\w-){re.escape(name)}(?![\w-])", text))

    return set(filter(is_there, names))


def _too_common(ws: Workspace, names: Collection[str]) -> set[str]:
    """Counted again only when the tree has doubled. What git cannot count in time passes."""
    size = ws.cache.get([key := f"size {ws.meta.get('listing')}"]).get(key)
    if size is None:
        size = str(len(ws.tree.everything()).bit_length())
        ws.cache.put({key: size})
    keys = {name: f"spread {size} {name!a}" for name in names}
    known = ws.cache.get([*keys.values()])
    if left := [name for name in names if keys[name] not in known]:
        from neuro_decisions.git.grep import files_with_words
        from neuro_decisions.source.roles import SOURCE, role_of

        seconds = _SECONDS_FOR_A_HOOK if ws.repo.offline else _SECONDS_TO_COUNT
        files = files_with_words(ws.repo, left, seconds)
        counts = {n: sum(role_of(path) == SOURCE for path in files.get(n, ())) for n in left}
        ws.cache.put(counted := {keys[name]: str(count) for name, count in counts.items()})
        known |= counted
    return {name for name in names if int(known[keys[name]]) > _WIDEST_SPREAD}


def names_in(ws: Workspace, path: str, text: str) -> list[CitationRow]:
    """The distinctive names that decision files share with this text of a file."""
    if path.lower().endswith(PROSE):
        return []
    rows = cited_names(ws.index, stated=False)
    here = spelt_in(text, {name for name, _, _ in rows}) if rows else set()
    if here:
        stated = {(name, decision) for name, decision, _ in cited_names(ws.index, stated=True)}
        rows = [row for row in rows if row[0] in here]
        common = _too_common(ws, {row[0] for row in rows if row[:2] not in stated})
        return [row for row in rows if row[0] not in common or row[:2] in stated]
    return []


def cited_name_signals(ws: Workspace, path: str, text: str) -> list[Signal]:
    """One for each decision. Its `term` is the path."""
    rows = names_in(ws, path, text)
    sharing = Counter(name for name, _, _ in rows)
    own: dict[tuple[str, int], list[str]] = {}
    for name, decision, level in sorted(rows, key=lambda row: sharing[row[0]]):
        own.setdefault((decision, level), []).append(name)
    return [
        Signal(decision, Cites(A_NAME, sharing[names[0]], names), path, because, level)
        for (decision, level), names in own.items()
        for because in [f"its text names `{names[0]}`"]
    ]
