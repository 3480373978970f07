"""A file's diff, cut down to the hunks that bear on a decision."""

from typing import NamedTuple

from neuro_decisions.drift.file_drift import overlap
from neuro_decisions.drift.judge import FileDrift


class Hunk(NamedTuple):
    header: str
    lines: tuple[str, ...]  # each begins with a space, + or -
    line: int  # in the new version: the first change that bears on the decision, or else the first
    bears: bool


class FileDiff(NamedTuple):
    path: str
    old_path: str
    note: str = ""  # said where there are no hunks to show: "binary", "generated"
    hunks: tuple[Hunk, ...] = ()
    omitted: int = 0  # hunks that do not bear on the decision

    def lines(self) -> list[str]:
        """As a unified diff. The lines hold the file's own text, control characters and all."""
        if not self.hunks:
            return []
        body = [line for hunk in self.hunks for line in (hunk.header, *hunk.lines)]
        return [f"--- a/{self.old_path}", f"+++ b/{self.path}", *body]

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines())

    def to_json(self) -> dict[str, object]:
        return {"path": self.path, "note": self.note, "patch": self.text(), "omitted": self.omitted}


def hunks(old: bytes, new: bytes, drift: FileDrift) -> list[Hunk]:
    import pygit2

    # A checkout with other line endings would hide the one real change among all the lines.
    old, new = (side.replace(b"\r\n", b"\n") for side in (old, new))
    patch = pygit2.Patch.create_from(old, new, flag=pygit2.enums.DiffOption.FORCE_TEXT)
    found = []
    for hunk in patch.hunks:
        lines, changed, bearing = [], [], []
        at = hunk.new_start
        for line in hunk.lines:
            if line.origin not in " +-":  # the remark that a file has no final line break
                continue
            text = line.raw_content.decode("utf-8", "replace").removesuffix("\n").removesuffix("\r")
            lines.append(line.origin + text)
            if line.origin != " ":
                # A deletion at the end of a file has no line after it to point at.
                changed.append(max(min(at, hunk.new_start + hunk.new_lines - 1), 1))
                number = max(line.old_lineno, line.new_lineno)
                if overlap(
                    number, number, drift.old_spans if line.origin == "-" else drift.new_spans
                ):
                    bearing.append(changed[-1])
            at += line.origin != "-"
        header = f"@@ -{hunk.old_start},{hunk.old_lines} +{hunk.new_start},{hunk.new_lines} @@"
        found.append(Hunk(header, tuple(lines), (bearing or changed)[0], bool(bearing)))
    return found
