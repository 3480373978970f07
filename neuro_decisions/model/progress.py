"""How long work reports on itself."""

from collections.abc import Callable

# What is being done, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def silent(*_: object) -> None:
    """For the progress that nobody watches, and the warning that nobody reads."""
