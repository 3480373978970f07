"""How much code a git hook reads before it leaves the rest to the background.

It is counted in bytes and not in time, so that the same commit always brings the same notice.
"""

_MOST_BYTES = 160_000
_LEAST_BYTES = 1500  # what any version costs
_DISCOUNT = 4  # for a later version of a file, which has most passages in common with the first


class Allowance:
    def __init__(self) -> None:
        self._left = _MOST_BYTES
        self._read: set[str] = set()
        self._refused: set[str] = set()

    def take(self, path: str, size: int) -> bool:
        """Whether a version of this size may be read. Size 0 only asks if the file has a chance."""
        cost = size and _LEAST_BYTES + (size // _DISCOUNT if path in self._read else size)
        if cost > self._left or path in self._refused:
            self._refused.add(path)
            return False
        if size:
            self._left -= cost
            self._read.add(path)
        return True
