"""What each answer is, for the OpenAPI description. The tests hold real answers to these."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from neuro_decisions.hub.web.schemas import DecisionSaid


class Refused(BaseModel):
    error: str
    kind: str


class HealthReply(BaseModel):
    status: Literal["ok", "unavailable"]
    search: Literal["hybrid", "catching_up", "keyword", "none"]


class DecisionHeld(DecisionSaid):
    repository: str


class DecisionFound(DecisionHeld):
    loose: bool = False
    matched: list[str]
    conflict: str | None
    via: dict[str, Any] | None = Field(description="The link that brought it, if one did.")


class DecisionPulled(DecisionHeld):
    aliases: list[str]
    stated: list[str]
    cited: list[str]


class SearchReply(BaseModel):
    decisions: list[DecisionFound]
    more: int = Field(description="At least so many others match.")
    mode: str = Field(description="How it was searched, which may not be as was asked.")
    note: str | None


class ConflictFound(BaseModel):
    kind: str
    decisions: list[str]
    message: str
    citations: list[str]


class ConflictsReply(BaseModel):
    conflicts: list[ConflictFound]
    decisions: list[DecisionHeld]


class ShowReply(BaseModel):
    decision: DecisionHeld
    card: dict[str, list[str]]


class ImpactReply(BaseModel):
    decision: DecisionHeld
    words: str | None
    commits: list[dict[str, Any]]
    files: list[dict[str, Any]]
    tickets: list[dict[str, Any]]
    components: list[dict[str, Any]]
    areas: list[dict[str, Any]]
    decisions: list[dict[str, Any]]
    conflicts: list[ConflictFound]
    depth: int
    truncated: bool


class RepositoryHeld(BaseModel):
    name: str
    head: str
    revision: str
    total: int
    published: str


class RepositoriesReply(BaseModel):
    repositories: list[RepositoryHeld]


class PullReply(RepositoryHeld):
    decisions: list[DecisionPulled] | None = Field(description="Null if `unless` is current.")


class ManifestReply(BaseModel):
    revision: str | None
    head: str | None
    newer: bool = Field(description="Whether the given head is an ancestor of the hub's.")
    digests: dict[str, str]
    commit_links: str | None


class PublishReply(BaseModel):
    total: int
    added: int
    changed: int
    removed: int
    conflicts: list[ConflictFound]


class RemoveReply(BaseModel):
    removed: int


PROTECTED: dict[str, Any] = {
    "abp_security": [{"token": []}],
    "abp_responses": dict.fromkeys((401, 403, 404, 413, 429, 503), Refused),
}
