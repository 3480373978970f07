"""Where the settings come from: the team's `.decisions.toml`, then git config."""

import json
import os
import stat

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.settings import ADDRESSES, FILE_NAME, Settings, read_settings
from neuro_decisions.model.text import decoded
from neuro_decisions.store.index.cache import Cache
from neuro_decisions.store.index.database import in_memory
from neuro_decisions.store.index.tree import Tree, write_tree
from neuro_decisions.store.sql import Connection

_LARGEST = 64 * 1024
_PREFIX = "decisions."


def _parse(raw: bytes) -> list[tuple[str, str]] | str:
    """The file's names and values, or what is wrong with it."""
    import tomllib

    if len(raw) > _LARGEST:
        return f"it is larger than {_LARGEST // 1024} KiB"
    try:
        table = tomllib.loads(decoded(raw))
    except (ValueError, RecursionError) as error:
        return str(error)
    if isinstance(table.get("decisions"), dict):
        table |= table.pop("decisions")
    return [
        (name, str(item))
        for name, value in table.items()
        for item in ((value or [""]) if isinstance(value, list) else [value])
    ]


def _in_working_tree(root: str) -> bytes | str | None:
    path = os.path.join(root, FILE_NAME)
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return "it is not a plain file"  # a committed link could point anywhere
        with open(path, "rb") as file:
            return file.read(_LARGEST + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        return str(error.strerror)


def _team_layer(repository: Worktree, db: Connection, cache: Cache) -> list[tuple[str, str]] | str:
    raw = _in_working_tree(repository.root) if repository.root else None
    if isinstance(raw, str):
        return raw
    # A bare repository or a sparse checkout has the file only at HEAD.
    blob = Tree(db).blob(FILE_NAME) if raw is None else None
    if not raw and not blob:
        return []
    # Importing the TOML parser would cost a prompt a sixth of its budget.
    key = f"settings {blob or raw!r}"
    if not (known := cache.get([key])):
        if blob:
            from neuro_decisions.git.trees import read_blob

            if (raw := read_blob(repository, blob)) is None:
                return "this partial clone has not fetched it"
        known = {key: json.dumps(_parse(raw or b""))}
        cache.put(known)
    parsed: list[tuple[str, str]] | str = json.loads(known[key])
    return parsed


def load_settings(repository: Worktree, db: Connection, cache: Cache) -> tuple[Settings, list[str]]:
    """The settings in force, and complaints about those that were ignored."""
    team = _team_layer(repository, db, cache)
    own = [(k.removeprefix(_PREFIX), v) for k, v in repository.config if k.startswith(_PREFIX)]
    own = [(name, text) for name, text in own if name not in ADDRESSES]
    if isinstance(team, str):
        settings, complaints = read_settings(own)
        return settings, [f"{FILE_NAME} is ignored: {team}", *complaints]
    return read_settings(team, own)


def without_index(repository: Worktree) -> Settings:
    from neuro_decisions.git.trees import tree_files

    db = in_memory()
    if repository.head:
        write_tree(db, tree_files(repository, repository.head, [FILE_NAME]))
    return load_settings(repository, db, Cache())[0]
