"""How much code a git hook reads before it leaves the rest to the background.

It is counted in bytes and not in time, so that the same commit always brings the same notice.
"""

_MOST_BYTES = 120_000
_KEPT_FOR_GRADES = 30_000
_LEAST_BYTES = 1500  # what any version costs to grade
_LATER_VERSION = 4  # times cheaper, as it has most passages in common with the first
_LEAST_GLANCE = 700
_GLANCE = 14  # times cheaper


class Allowance:
    def __init__(self) -> None:
        self._left = _MOST_BYTES
        self._sizes: dict[str, int] = {}
        self._read: set[str] = set()
        self._refused: set[str] = set()

    def take(self, path: str, size: int) -> bool:
        """Whether a version of this size may be graded. Size 0 only asks if the file may be."""
        cost = size and _LEAST_BYTES + (size // _LATER_VERSION if path in self._read else size)
        if cost > self._left or path in self._refused:
            self._refused.add(path)
            return False
        if size:
            self._left -= cost
            self._read.add(path)
        return True

    @property
    def may_glance(self) -> bool:
        return self._left > _KEPT_FOR_GRADES

    def glanced(self, size: int) -> None:
        self._left -= _LEAST_GLANCE + size // _GLANCE

    def note(self, path: str, size: int) -> None:
        self._sizes[path] = size

    def has_room_for(self, path: str) -> bool:
        """For the versions of a file, if its size is known: a grade that is half made is waste."""
        size = self._sizes.get(path, 0)
        return size + 2 * size // _LATER_VERSION <= self._left
