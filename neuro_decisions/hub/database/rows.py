"""From a published decision to the rows that hold it."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from neuro_decisions.following.published import read_published
from neuro_decisions.hub.places import LONGEST_TERM
from neuro_decisions.hub.projection.points import point_of
from neuro_decisions.hub.words import words_of
from neuro_decisions.hub_client.wire import digest
from neuro_decisions.model.identity import ID_LENGTH, is_id_prefix, qualified
from neuro_decisions.model.keys import record_keys, subject_keys
from neuro_decisions.model.statements import WORD
from neuro_decisions.review.queue import drift_of

ALIAS, KEY = "alias:", "key:"

Values = dict[str, object]


class DecisionRows(NamedTuple):
    name: str
    columns: Values
    body: str
    words: tuple[str, str]
    terms: dict[str, int]
    links: list[Values]


def link_row(repository: str, kind: str, written: str, **stated: str | None) -> Values:
    """`stated` has any of `source`, `commit` and `path`."""
    elsewhere = qualified(written)
    is_id = len(written) == ID_LENGTH and is_id_prefix(written)
    target = "#".join(elsewhere) if elsewhere else f"{repository}#{written}" if is_id else None
    link = {"type": kind, "written": written, "target": target, "abroad": bool(elsewhere)}
    return {
        "repository": repository,
        "source": None,
        "commit": None,
        "path": None,
        **link,
        **stated,
    }


def rows_of(shape: Mapping[str, Any], repository: str) -> DecisionRows:
    published = read_published(shape, repository)
    decision, record = published.decision, published.record()
    name, words = decision.reference, words_of(published)
    point = point_of(decision, words)
    keys = {key: WORD for cited in published.cited for key in subject_keys(cited)}
    terms = {KEY + key[:LONGEST_TERM]: tie for key, tie in (keys | record_keys(record)).items()}
    terms |= dict.fromkeys((*point.payload["places"], *(ALIAS + a for a in record.aliases)), 0)
    columns: Values = {
        **{key: point.payload[key] for key in ("name", "repository", "status", "source")},
        **{key: point.payload[key] for key in ("author", "moment")},
        "digest": shape["digest"],
        "projected": digest(point),
        "drift": drift_of(decision) or "",
        "day": (decision.date or "")[:10],
    }
    where = {"source": name, "commit": decision.commit, "path": decision.path}
    links = [link_row(repository, kind, to, **where) for kind, to in decision.links]
    body = json.dumps({key: value for key, value in shape.items() if key != "digest"})
    return DecisionRows(name, columns, body, words, terms, links)
