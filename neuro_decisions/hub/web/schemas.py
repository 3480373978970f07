"""What each request must be. These also make the OpenAPI description."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from neuro_decisions.errors import DecisionsError
from neuro_decisions.hub.grants import pattern
from neuro_decisions.hub_client import wire
from neuro_decisions.hub_client.wire import DEEPEST, MOST_ANSWERS, MOST_DECISIONS, MOST_ITEMS


def _checked_by(check: Any) -> AfterValidator:
    def validate(value: str) -> str:
        try:
            return str(check(value))
        except DecisionsError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(validate)


def _text(longest: int) -> Any:
    return Field(max_length=longest, pattern=r"^[^\x00]*$")


Prose = Annotated[str, _text(1_000_000)]
Words = Annotated[str, _text(wire.LONGEST_QUESTION)]
Name = Annotated[str, Field(pattern=r"^[a-z_]{1,40}$")]
Id = Annotated[str, Field(pattern=f"^{wire.ID}$")]
Hash = Annotated[str, Field(pattern=f"^{wire.COMMIT}$")]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{1,64}$")]
RepositoryName = Annotated[str, _checked_by(wire.repository_name)]
Patterns = Annotated[list[Annotated[str, _checked_by(pattern)]], Field(max_length=100)]
Lines = Annotated[list[Prose], Field(max_length=MOST_ITEMS)]
Status = Literal["ACTIVE", "STALE", "INVALIDATED", "SUPERSEDED", "DEPRECATED", "PROPOSED"]
Source = Literal["trailer", "lore", "adr"]
Depth = Annotated[int, Field(ge=0, le=DEEPEST)]
Limit = Annotated[int, Field(ge=0, le=MOST_ANSWERS)]
FEW: Any = Field(max_length=MOST_ITEMS, default_factory=list)


class LinkSaid(BaseModel):
    type: Name
    to: Prose


class CommitLink(LinkSaid):
    commit: Hash


class DetailSaid(BaseModel):
    key: Prose
    value: Prose


class GuardSaid(BaseModel):
    kind: Literal["forbid", "require"]
    pattern: Prose
    globs: Lines = Field(alias="in")


class BreachSaid(GuardSaid):
    file: Prose | None
    line: int | None


class StalenessSaid(BaseModel):
    files: Lines = []
    drift: Literal["incidental", "partial", "direct"] | None = None
    evidence: Prose = ""
    broken: list[BreachSaid] = FEW


class DecisionSaid(BaseModel):
    """As `--json` gives one. A field that the hub does not know is not kept."""

    id: Id
    status: Status
    source: Source
    rationale: Prose
    subjects: Lines = []
    rejected: Lines = []
    constraints: Lines = []
    commit: Hash | None = None
    author: Prose | None = None
    date: Words | None = None
    files: Lines = []
    path: Prose | None = None
    reason: Prose | None = None
    stale: StalenessSaid | None = None
    links: list[LinkSaid] = FEW
    details: list[DetailSaid] = FEW
    carriers: list[Hash] = FEW
    areas: Lines = []
    context: Prose | None = None
    guards: list[GuardSaid] = FEW


class DecisionOffered(DecisionSaid):
    aliases: list[Annotated[str, Field(pattern="^[a-z0-9-]{1,80}$")]] = FEW
    stated: Lines = Field([], description="Those of its subjects that its author listed.")
    cited: Lines = Field([], description="The names that a decision file writes as code.")
    digest: Digest = Field(description="The publisher's own, which the manifest gives back.")


class Strict(BaseModel):
    """A misspelt filter would otherwise widen a search, and nobody would know."""

    model_config = ConfigDict(extra="forbid")


class Publication(Strict):
    base: Digest | None = Field(description="The manifest's revision, which this one changes.")
    head: Hash
    ancestors: list[Hash] = FEW
    force: bool = False
    decisions: list[DecisionOffered] = Field([], max_length=MOST_DECISIONS)
    removed: list[Id] = Field([], max_length=MOST_DECISIONS)
    commit_links: list[CommitLink] | None = Field(
        None, max_length=MOST_DECISIONS, description="All of them; null leaves them as they are."
    )

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        named = [*(decision.id for decision in self.decisions), *self.removed]
        if len(set(named)) < len(named):
            raise ValueError("an id is given twice")
        return self


class RepositoryPath(BaseModel):
    repository: RepositoryName


class ManifestQuery(Strict):
    head: Hash | None = Field(None, description="The job's own, to learn whether it is late.")


class PullQuery(Strict):
    unless: Digest | None = Field(None, description="A revision that the client already has.")


class SearchAsked(Strict):
    text: Words = ""
    mode: Literal["keyword", "semantic", "hybrid"] = "hybrid"
    statuses: list[Status] = Field(["ACTIVE", "STALE"], max_length=100)
    repositories: Patterns = []
    path: Words = ""
    author: Words = ""
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    source: Source | None = None
    depth: Depth = 0
    limit: Limit = 20
    offset: int = Field(0, ge=0, le=MOST_ITEMS)


class WhyAsked(Strict):
    text: Words
    repositories: Patterns = []
    home: RepositoryName | None = Field(None, description="Where `ADR-3` is sought first.")
    limit: Limit = 10


class ShowAsked(Strict):
    reference: Words
    home: RepositoryName | None = None


class ImpactAsked(ShowAsked):
    depth: Depth = 3
