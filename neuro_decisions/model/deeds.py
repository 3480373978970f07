"""What a request has already changed, so that a failure after that does not read as a refusal."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from neuro_decisions.errors import DecisionsError, PartlyDone

_MOST_NAMED = 5
_DONE: ContextVar[dict[str, None]] = ContextVar("done")


def did(deed: str) -> None:
    """Notes a change that will stay, such as "wrote docs/adr/0007-queues.md"."""
    _DONE.get({})[deed] = None


@contextlib.contextmanager
def accounted() -> Iterator[None]:
    """An error that leaves the block says what had been done by then."""
    done: dict[str, None] = {}
    token = _DONE.set(done)
    try:
        yield
    except (DecisionsError, OSError) as error:
        if not done or isinstance(error, BrokenPipeError):
            raise
        named, more = [*done][:_MOST_NAMED], len(done) - _MOST_NAMED
        deeds = "; ".join([*named, f"and {more:,} more"] if more > 0 else named)
        raise PartlyDone(f"{error}\nThis was done before that, and stands: {deeds}.") from error
    finally:
        _DONE.reset(token)
