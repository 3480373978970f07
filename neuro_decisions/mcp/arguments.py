"""The kinds of argument that several tools take, lenient where a model's meaning is plain."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

MOST = 50


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Id = Annotated[str, Field(description="An id or its first 4+ characters, decision://ID or ADR-7.")]
Limit = Annotated[
    int,
    Field(ge=1, description=f"How many to give, at most {MOST}."),
    AfterValidator(lambda limit: min(limit, MOST)),
]
Strings = Annotated[list[str], BeforeValidator(_listed)]
AskHub = Annotated[
    bool, Field(description="Ask the team's hub, across all its repositories, if there is one.")
]
