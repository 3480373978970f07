"""A host's JSON settings file, changed without losing anything else in it."""

import codecs
import json
from pathlib import Path
from typing import Any

from neuro_decisions.agents.setup.json_layout import rewritten
from neuro_decisions.errors import DecisionsError

Settings = dict[str, Any]


def refusal(path: Path, cause: str) -> DecisionsError:
    return DecisionsError(f"{path} {cause}, so nothing was changed; fix it, and run this again")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Settings:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key is repeated, and rewriting the file would lose one")
    return found


def parse(path: Path, content: bytes) -> Settings:
    if not content.removeprefix(codecs.BOM_UTF8).strip():
        return {}
    try:
        settings = json.loads(content.decode("utf-8-sig"), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise refusal(path, f"is not plain JSON ({error})") from None
    if not isinstance(settings, dict):
        raise refusal(path, "does not hold a JSON object")
    return settings


def member(path: Path, parent: Settings, key: str, empty: Any) -> Any:
    """`parent[key]`, made if it is missing, and refused if it is not of `empty`'s kind."""
    if parent.get(key) is None:
        parent[key] = empty
    if not isinstance(parent[key], type(empty)):
        kind = "an object" if isinstance(empty, dict) else "a list"
        raise refusal(path, f'has a "{key}" that is not {kind}')
    return parent[key]


def dump(settings: Settings, before: bytes) -> bytes:
    """The file with these settings. All that they leave as it was keeps its bytes."""
    text = before.decode("utf-8-sig")
    text = rewritten(text if text.strip() else "{}\n", settings)
    encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
    return text.encode(encoding, "backslashreplace")
