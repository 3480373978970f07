"""Putting what was pulled into followed.db."""

import contextlib
import json
from datetime import datetime

from neuro_decisions.following.copies import read_copies
from neuro_decisions.following.published import Published
from neuro_decisions.store.followed import add_bodies
from neuro_decisions.store.index.contributions import Contribution, add_contributions
from neuro_decisions.store.sql import Connection


def _contribution(one: Published) -> Contribution:
    level = 0
    with contextlib.suppress(ValueError, OverflowError, OSError):
        level = int(datetime.fromisoformat(one.decision.date or "").timestamp())
    return Contribution(one.decision.reference, level, [one.record()])


def file_copies(db: Connection, folder: str) -> None:
    for repository, copy in read_copies(folder).items():
        decisions = [one.decision for one in copy.decisions]
        add_bodies(db, repository, ((d.reference, json.dumps(d.to_json())) for d in decisions))
        add_contributions(db, [*map(_contribution, copy.decisions)])
