"""Keep the reasons in your commits true, and hand them to people and coding agents."""

__version__ = "0.1.0"

__all__ = [
    "Busy",
    "Conflict",
    "Decision",
    "DecisionsError",
    "Link",
    "NotARepository",
    "QuotedCommit",
    "Repository",
    "Staleness",
    "StoreError",
    "Touch",
    "UnknownDecision",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.api import (
        Busy,
        Conflict,
        Decision,
        DecisionsError,
        Link,
        NotARepository,
        QuotedCommit,
        Repository,
        Staleness,
        StoreError,
        Touch,
        UnknownDecision,
    )
else:
    # Every hook imports this package, and must not pay for the API.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from neuro_decisions import api

        return getattr(api, name)

    def __dir__():
        return [*__all__, "__version__"]
