"""`why`: telling a path, a line and a question apart, and answering each."""

import os
import re

from neuro_decisions.index.opening import open_workspace
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import bare_reference, is_id_prefix, qualified
from neuro_decisions.model.keys import code_names
from neuro_decisions.model.paths import file_name, path_words
from neuro_decisions.recall.features import InArea, InFolder, NamedOutright, Signal
from neuro_decisions.recall.prompt import by_description, by_names, is_prose
from neuro_decisions.recall.selection import NOTHING, Recalled, select
from neuro_decisions.recall.signals.by_path import files_under, on_disk, path_signals
from neuro_decisions.store.index.changes import any_changed, guarding
from neuro_decisions.store.index.key_rows import unparsed
from neuro_decisions.store.index.records import decisions_named

DEFAULT_LIMIT = 10
# A column may follow, as compilers and editors print it.
LINES = r"(?s)(.+?):(\d{1,9})(?:[-,](\d{1,9})|:\d*)?"
_SECONDS_TO_READ_AHEAD = 3
_MOST_WORDS_TO_READ_AHEAD = 8
_LONGEST_PATH = 4096


def spellings(ws: Workspace, typed: str) -> list[str]:
    """What `typed` is as a path: from the current folder, and then from the root."""
    if "\0" in typed or len(typed) > _LONGEST_PATH:
        return []
    found = (ws.repo.relative(typed), ws.repo.relative(typed, ws.repo.root))
    return list(dict.fromkeys(path for path in found if path is not None))


def _file(ws: Workspace, typed: str) -> str | None:
    for path in spellings(ws, typed):
        full = os.path.join(ws.repo.root or ws.repo.git_dir, path)
        known = ws.tree.blob(path) or any_changed(ws.index, [path])
        if known or (ws.repo.root and os.path.isfile(full)):
            return path
    return None


def _only_file_named(ws: Workspace, typed: str) -> str | None:
    named = ws.tree.with_name([file_name(typed)]).get(file_name(typed), ())
    ending = [path for path in named if path.endswith(f"/{typed}") and ws.tree.blob(path)]
    return ending[0] if len(ending) == 1 else None


def _about_files(ws: Workspace, paths: list[str], limit: int) -> Recalled:
    signals, _ = path_signals(ws, paths, lambda path: on_disk(ws, path))
    if guarded := guarding(ws.index, paths):
        because = f"one of its guards covers {paths[0]}"
        signals += (Signal(one, InArea(0), paths[0], because) for one in guarded)
    return select(ws, signals, limit)


def _about_folder(ws: Workspace, typed: str, limit: int) -> Recalled | None:
    for folder in spellings(ws, typed):
        if files := files_under(ws, folder):
            signals, _ = path_signals(ws, files)
            # One folder is one term, however many of its files a commit changed.
            whole = (one._replace(feature=InFolder(one.feature), term=folder) for one in signals)
            return select(ws, whole, limit)
    return None


def _about_id(ws: Workspace, typed: str, limit: int) -> Recalled | None:
    bare = bare_reference(typed)
    named = decisions_named(ws.index, bare) if typed.isascii() else []
    if not named and is_id_prefix(bare):
        from neuro_decisions.status.file_ids import ever_named

        named = ever_named(ws, bare)
    if len(named) != 1:
        return None
    return select(ws, [Signal(named[0], NamedOutright(), typed, f"{typed} is its name")], limit)


def _about_names(ws: Workspace, question: str, limit: int) -> Recalled:
    one_word = len(question.split(None, 1)) == 1
    as_code = one_word and "/" not in question
    found = by_names(ws, question, limit, as_code=as_code)
    if not (found.matches or found.more) and unparsed(ws.index, 1):
        from neuro_decisions.index.unread_definitions import parse_about

        names = code_names(question, as_code=as_code)[:_MOST_WORDS_TO_READ_AHEAD]
        if parse_about(ws, names, _SECONDS_TO_READ_AHEAD):
            with open_workspace(ws.repo, progress=ws.progress, deadline=ws.deadline) as later:
                return by_names(later, question, limit, as_code=as_code)
    return found


def _about_the_rest(ws: Workspace, asked: str, limit: int) -> Recalled:
    """When nothing that it names has a decision: by its words, or what it may have meant."""
    from neuro_decisions.recall.near_misses import paths_like, subjects_like

    typed = asked.strip().strip("`?")
    if is_prose(asked):
        found = by_description(ws, asked, limit, by_person=True)
        if found.matches or found.more:
            return found
    names = code_names(asked)[:_MOST_WORDS_TO_READ_AHEAD] if " " in typed else [typed]
    near = [subject for name in names for subject in subjects_like(ws, name)]
    for word in sorted(path_words(asked))[:_MOST_WORDS_TO_READ_AHEAD]:
        near += [] if _file(ws, word) else paths_like(ws, word)
    return NOTHING._replace(near_misses=list(dict.fromkeys(near)))


def _own(ws: Workspace, asked: str, limit: int) -> Recalled:
    plain_word = asked.isidentifier()
    if not plain_word and (path := _file(ws, asked)):
        return _about_files(ws, [path], limit)
    at = ":" in asked and re.fullmatch(LINES, asked)
    if at and (path := _file(ws, at[1]) or _only_file_named(ws, at[1])):
        from neuro_decisions.recall.signals.by_line import line_signals

        first, last = sorted((int(at[2]), int(at[3] or at[2])))
        return select(ws, line_signals(ws, path, first, last), limit)
    if not plain_word and (in_folder := _about_folder(ws, asked, limit)):
        return in_folder
    found = _about_names(ws, asked, limit)
    if found.matches or found.more:
        return found
    if by_id := _about_id(ws, asked, limit):
        return by_id
    # `why src`, `why Makefile`, or a file yet to be made in a decision's area.
    if plain_word:
        path = _file(ws, asked)
        found = _about_folder(ws, asked, limit) or _about_files(ws, [path] if path else [], limit)
    elif "/" in asked:
        found = _about_files(ws, spellings(ws, asked)[:1], limit)
    return found if found.matches or found.more else _about_the_rest(ws, asked, limit)


def why(ws: Workspace, asked: str, limit: int = DEFAULT_LIMIT) -> Recalled:
    """The decisions in force about a question, a name, a file, a folder or `PATH:LINE[-LINE]`."""
    if not asked.strip():
        return NOTHING
    found = NOTHING if qualified(asked) else _own(ws, asked, limit)
    if not ws.settings.follow:
        return found
    from neuro_decisions.recall import followed

    at = re.fullmatch(LINES, asked)
    if not asked.isidentifier() and (path := _file(ws, at[1] if at else asked)):
        lines = (int(at[2]), int(at[3] or at[2])) if at else None
        return followed.joined(found, followed.in_file(ws, path, lines), limit)
    return followed.joined(found, followed.about(ws, asked, by_person=True), limit)
