"""Who changed some lines of a file at HEAD, as git tells it."""

import re
from collections.abc import Iterable

from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree


def commits_behind(repository: Worktree, path: str, first: int, last: int) -> set[str]:
    """Every commit that wrote or edited these lines, through renames of their file."""
    # No plumbing follows a range of lines, so what a user's config can add is turned off.
    plain = ("--no-show-signature", "--no-notes", "--no-color", "--no-follow", "--no-patch", "-M")
    span = f"-L{first},{last}:{path}"
    listed = repository.ask("log", *plain, "--format=%H", span, str(repository.head))
    return set((listed or "").split())


def blame(repository: Worktree, path: str, first: int, last: int) -> dict[int, str]:
    """The commit that wrote each line, also where it was moved here from another file."""
    options = ("--porcelain", "-w", "-M", "-C20", "--no-textconv", "--no-ignore-revs-file")
    _, output = repository.start(
        "blame", *options, f"-L{first},{last}", str(repository.head), "--", path
    ).finish()
    found = {}
    opens_an_entry = True
    for line in output.split(b"\n"):
        if opens_an_entry and line:
            commit, _, number = line.split()[:3]
            found[int(number)] = commit.decode()
        opens_an_entry = line.startswith(b"\t")
    return found


def sources(
    repository: Worktree, path: str, spans: Iterable[tuple[int, int]], *, moves: bool
) -> set[tuple[str, str]]:
    """The commits that wrote some lines, each with the file that it wrote them in.

    Following `moves` from other files takes ten times as long.
    """
    options = ["--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"]
    options += ["-C10"] if moves else []
    ranges = (f"-L{first},{last}" for first, last in spans)
    command = ("-c", "core.quotePath=false", "blame", *options, *ranges, str(repository.head))
    output = decode(repository.start(*command, "--", path).finish()[1])
    return set(re.findall(r"(?ms)^([0-9a-f]{40,}) \d+ \d+ \d+$.*?^filename ([^\n]*)", output))
