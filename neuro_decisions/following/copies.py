"""followed.json: what `hub pull` last brought, for all worktrees."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from neuro_decisions.errors import StoreError
from neuro_decisions.following.published import Published, read_published
from neuro_decisions.store.followed import COPIES
from neuro_decisions.userfiles import replace_content

_FORMAT = 1


class Copy(NamedTuple):
    head: str
    revision: str
    decisions: list[Published]

    def to_json(self) -> dict[str, object]:
        return self._asdict() | {"decisions": [one.to_json() for one in self.decisions]}


def _copy(repository: str, shape: dict[str, Any]) -> Copy:
    decisions = [read_published(one, repository) for one in shape["decisions"]]
    return Copy(shape["head"], shape["revision"], decisions)


def read_copies(folder: str) -> dict[str, Copy]:
    path = os.path.join(folder, COPIES)
    try:
        stored = json.loads(Path(path).read_bytes())
        if stored["format"] > _FORMAT:
            raise ValueError("it is from a newer version")
        return {name: _copy(name, shape) for name, shape in stored["repositories"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        advice = "`neuro-decisions hub pull` replaces it"
        raise StoreError(f"cannot read {path} ({error}); {advice}") from None


def write_copies(folder: str, copies: dict[str, Copy]) -> None:
    repositories = {name: copy.to_json() for name, copy in copies.items()}
    whole = {"format": _FORMAT, "repositories": repositories}
    replace_content(Path(folder, COPIES), json.dumps(whole).encode())
