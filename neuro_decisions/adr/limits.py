"""How large a decision file may be, and the refusal of one that cannot be read."""

from neuro_decisions.errors import DecisionsError

LARGEST = 1_000_000  # bytes
MOST_LINES = 20_000
TOO_LARGE = f"it is over {LARGEST:,} bytes; move the bulk to another file"


class Unreadable(DecisionsError):
    """A file cannot be read as a decision. The message says why, and leaves out its path."""


class Malformed(Unreadable):
    """Its front matter is not valid YAML or TOML."""


class Unchangeable(DecisionsError):
    """A change cannot be made safely. The message says why, and leaves out the file's path."""


def check_length(text: str) -> None:
    if text.count("\n") > MOST_LINES:
        raise Unreadable(f"it has over {MOST_LINES:,} lines; move the bulk to another file")
