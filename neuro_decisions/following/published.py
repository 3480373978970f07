"""A decision as it travels through a hub: its `--json`, with the names that find it."""

from __future__ import annotations

from collections.abc import Mapping

from neuro_decisions.model.decision import Breach, Decision, Guard, Link, Staleness
from neuro_decisions.model.statements import Record
from neuro_decisions.model.tuples import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Published(NamedTuple):
    decision: Decision
    aliases: tuple[str, ...] = ()  # bare: `adr-3`, a Record-Id, an id that it once had
    stated: tuple[str, ...] = ()  # those of its subjects that its author listed
    cited: tuple[str, ...] = ()  # the names that a decision file writes as code

    def to_json(self) -> dict[str, object]:
        names = {"aliases": self.aliases, "stated": self.stated, "cited": self.cited}
        return self.decision.to_json() | {key: list(value) for key, value in names.items()}

    def record(self) -> Record:
        """For filing it under the same keys and words as in its own repository."""
        d = self.decision
        return Record(
            d.reference,
            d.source,
            d.rationale,
            stated=self.stated,
            mentioned=tuple(subject for subject in d.subjects if subject not in self.stated),
            rejected=d.rejected,
            constraints=d.constraints,
            details=d.details,
            aliases=tuple(f"{d.repository}#{alias}" for alias in self.aliases),
            path=d.path,
            cited=self.cited,
            context=d.context,
        )


def _guard(shape: Mapping[str, Any]) -> Guard:
    return Guard(shape["kind"], shape["pattern"], tuple(shape["in"]))


def _staleness(shape: Mapping[str, Any]) -> Staleness:
    broken = (Breach(_guard(one), one["file"], one["line"]) for one in shape.get("broken", ()))
    return Staleness(tuple(shape["files"]), shape["drift"], shape["evidence"], None, tuple(broken))


def read_decision(shape: Mapping[str, Any], repository: str) -> Decision:
    plain = ("id", "status", "source", "rationale", "commit", "author", "date", "path", "reason")
    lists = ("subjects", "rejected", "constraints", "files", "carriers", "areas")
    fields: dict[str, Any] = {key: shape[key] for key in plain}
    fields |= {key: tuple(shape[key]) for key in lists}
    return Decision(
        **fields,
        stale=_staleness(shape["stale"]) if shape["stale"] else None,
        links=tuple(Link(link["type"], link["to"]) for link in shape["links"]),
        details=tuple((detail["key"], detail["value"]) for detail in shape["details"]),
        context=shape["context"] or "",
        loose=bool(shape.get("loose")),
        guards=tuple(map(_guard, shape["guards"])),
        repository=repository,
    )


def read_published(shape: Mapping[str, Any], repository: str) -> Published:
    names = (tuple(shape[key]) for key in ("aliases", "stated", "cited"))
    return Published(read_decision(shape, repository), *names)
