"""Commits, and the files that they changed, from git's plumbing."""

from __future__ import annotations

from neuro_decisions.git.process import decode
from neuro_decisions.model.tuples import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from neuro_decisions.git.worktree import Worktree

_RAW_DIFF = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none")
_PATHS_FOR_ONE_COMMAND = 100


class FileChange(NamedTuple):
    """One file in a diff, as blob ids. None stands for a file that is not there."""

    path: str
    old: str | None
    new: str | None
    renamed_to: str | None = None


def read_commits(
    repository: Worktree, tip: str, known: str | None
) -> Iterator[tuple[str, list[str], int, bytes]]:
    """The hash, parents, committer time and text of each commit that `tip` adds to `known`.

    The text is left undecoded, as few commits need it: see `split_text`.
    """
    form = "--format=%ct%n%ai%n%an%n%B%x00"
    span = [tip, f"^{known}"] if known else [tip]
    command = ("rev-list", "--parents", "--encoding=UTF-8", "--no-abbrev", form, *span, "--")
    # A hook mostly reads a commit or two, and streaming would cost it the import of `subprocess`.
    records = repository.read(*command).split(b"\0")[:-1] if known else repository.stream(*command)
    for record in records:
        header, time, text = record.lstrip().split(b"\n", 2)
        hashes = header.decode().split()
        yield hashes[1], hashes[2:], int(time or 0), text


def decode_message(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")  # as git reads such bytes when it commits them


def split_text(text: bytes) -> tuple[str, str, str]:
    """A commit's author date (ISO 8601), author and message."""
    date, author, message = map(decode_message, text.split(b"\n", 2))
    day, clock, zone = date.split() if date else ("1970-01-01", "00:00:00", "+0000")
    return f"{day}T{clock}{zone[:-2]}:{zone[-2:]}", author, message


def signatures(repository: Worktree, commits: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The author date and author of each commit."""
    if not commits:
        return {}
    command = ("rev-list", "--no-walk", "--stdin", "--encoding=UTF-8", "--format=%ai%n%an%n%x00")
    output = repository.read(*command, feed="\n".join([*commits, ""]).encode())
    records = (record.lstrip(b"\n").split(b"\n", 1) for record in output.split(b"\0")[:-1])
    return {header.split()[1].decode(): split_text(text)[:2] for header, text in records}


def commits_between(repository: Worktree, old: str, new: str) -> set[str]:
    """Those that `new` reaches and `old` does not."""
    return set(decode(repository.read("rev-list", new, f"^{old}", "--")).split())


def commits_touching(
    repository: Worktree, tip: str, known: str | None, folders: Sequence[str]
) -> list[str]:
    """Those that `tip` adds to `known` and that changed these folders, if any are named."""
    span = [tip, f"^{known}"] if known else [tip]
    listed = repository.read("rev-list", "--no-merges", "--full-history", *span, "--", *folders)
    return decode(listed).split()


def is_root(repository: Worktree, commit: str) -> bool:
    """Whether a commit really has no parent, whatever a shallow clone pretends."""
    return b"\nparent " not in repository.read("cat-file", "commit", commit).partition(b"\n\n")[0]


def parse_raw(output: bytes, commit: str = "") -> dict[str, list[FileChange]]:
    changes: dict[str, list[FileChange]] = {}
    fields = iter(decode(output).split("\0")[:-1])
    for field in fields:
        if field[0] != ":":
            commit = field
            continue
        _, _, old, new, letter = field.split()
        changes.setdefault(commit, []).append(
            FileChange(
                next(fields),
                None if letter == "A" else old,
                None if letter == "D" else new,
                next(fields) if letter[0] == "R" else None,
            )
        )
    return changes


def raw_changes(
    repository: Worktree,
    commits: Sequence[tuple[str, str | None]],
    options: Sequence[str] = ("--no-renames",),
) -> bytes:
    feed = "".join(f"{one} {parent}\n" if parent else f"{one}\n" for one, parent in commits)
    return repository.read(*_RAW_DIFF, "--stdin", "--root", *options, feed=feed.encode())


def commit_changes(
    repository: Worktree,
    commits: Sequence[tuple[str, str | None]],
    options: Sequence[str] = ("--no-renames",),
) -> dict[str, list[FileChange]]:
    """What each commit changed against the parent given with it; with None, all that it holds."""
    return parse_raw(raw_changes(repository, commits, options)) if commits else {}


def tree_changes(repository: Worktree, old: str, new: str) -> list[FileChange]:
    """The files that differ between two commits, with no regard to renames."""
    return parse_raw(repository.read(*_RAW_DIFF, "--no-renames", old, new, "--")).get("", [])


def tree_files(
    repository: Worktree, commit: str, paths: Sequence[str] | None = None
) -> dict[str, str]:
    """The blob of each file in a commit: of all, or at least of those in `paths`."""
    limit = paths if paths and len(paths) <= _PATHS_FOR_ONE_COMMAND else ()
    listing = repository.read("ls-tree", "-r", "-z", "--full-tree", commit, "--", *limit)
    entries = (entry.partition("\t") for entry in decode(listing).split("\0")[:-1])
    return {path: about.rpartition(" ")[2] for about, _, path in entries}


def files_mentioning(repository: Worktree, commit: str, words: Sequence[str]) -> list[str]:
    """The text files of a commit that hold any of these whole words."""
    patterns = [argument for word in words for argument in ("-e", word)]
    options = ("-l", "-z", "-I", "-F", "-w", "--no-color", "--no-recurse-submodules", "--full-name")
    _, output = repository.start("grep", *options, *patterns, commit, "--").finish()
    return [found.partition(":")[2] for found in decode(output).split("\0")[:-1]]
