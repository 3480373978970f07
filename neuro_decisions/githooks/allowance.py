"""How much code a git hook reads before it leaves the rest to the background.

It is counted in bytes and not in time, so that the same commit always brings the same notice.
"""

_MOST_BYTES = 140_000
_KEPT_FOR_GRADES = 30_000
_LEAST_BYTES = 1500  # what any version costs to grade
_LATER_VERSION = 4  # times cheaper, as it has most passages in common with the first
_LEAST_GLANCE = 700
_GLANCE = 14  # times cheaper


class Allowance:
    def __init__(self) -> None:
        self._left = _MOST_BYTES
        self._read: set[str] = set()
        self.refused: set[str] = set()

    def take(self, path: str, size: int) -> bool:
        """Whether a version of this size may be graded. Size 0 only asks if the file may be."""
        cost = size and _LEAST_BYTES + (size // _LATER_VERSION if path in self._read else size)
        if cost > self._left or path in self.refused:
            self.refused.add(path)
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

    def rule_out(self, path: str, size: int) -> None:
        """If it is too long ever to be graded here."""
        if size > _MOST_BYTES:
            self.refused.add(path)
