"""Commits and their messages."""

from collections.abc import Iterable, Iterator, Sequence, Set

from neuro_decisions.git.diffs import deletions, parse_raw, raw_changes
from neuro_decisions.git.process import decode, encode
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.text import decoded

_MOST_ARGUMENTS = 200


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
        return decoded(raw)
    except UnicodeDecodeError:
        return raw.decode("latin-1")  # as git reads such bytes when it commits them


def split_text(text: bytes) -> tuple[str, str, str]:
    """A commit's author date (ISO 8601), author and message."""
    parts = text.split(b"\n", 2)
    date, author, message = map(bytes.decode if text.isascii() else decode_message, parts)
    day, clock, zone = date.split() if date else ("1970-01-01", "00:00:00", "+0000")
    return f"{day}T{clock}{zone[:-2]}:{zone[-2:]}", author, message


def _formatted(repository: Worktree, commits: Sequence[str], form: str) -> dict[str, bytes]:
    if not commits:
        return {}
    options = ("--no-walk=unsorted", "--stdin", "--encoding=UTF-8", f"--format={form}%x00")
    output = repository.read("rev-list", *options, feed="\n".join([*commits, ""]).encode())
    records = (record.lstrip(b"\n").partition(b"\n") for record in output.split(b"\0")[:-1])
    return {header.split()[1].decode(): text for header, _, text in records}


def signatures(repository: Worktree, commits: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The author date and author of each commit."""
    texts = _formatted(repository, commits, "%ai%n%an%n")
    return {commit: split_text(text)[:2] for commit, text in texts.items()}


def headings(repository: Worktree, commits: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """The author date, author and subject line of each commit."""
    texts = _formatted(repository, commits, "%ai%n%an%n%s")
    return {commit: split_text(text) for commit, text in texts.items()}


def described(repository: Worktree, commits: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """The author date, author and message of each commit."""
    texts = _formatted(repository, commits, "%ai%n%an%n%B")
    return {commit: split_text(text) for commit, text in texts.items()}


def authored(repository: Worktree, commits: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """The author date (seconds since 1970), author and message of each commit."""
    texts = _formatted(repository, commits, "%at%n%an%n%B")
    fields = {commit: decode_message(text).split("\n", 2) for commit, text in texts.items()}
    return {commit: (date, author, body) for commit, (date, author, body) in fields.items()}


def messages(repository: Worktree, commits: Sequence[str]) -> dict[str, str]:
    return {c: decode_message(text) for c, text in _formatted(repository, commits, "%B").items()}


def summaries(repository: Worktree, commits: Sequence[str]) -> list[str]:
    """`5c1e0d7 2026-03-01 A. Dev: round fees`, for each commit."""
    texts = _formatted(repository, commits, "%as %an: %s")
    return [f"{commit[:7]} {decode_message(text).rstrip()}" for commit, text in texts.items()]


def last_authored(repository: Worktree) -> tuple[str, str]:
    """HEAD's author date, as git gives one to a hook, and its subject line."""
    head = repository.ask("rev-list", "-1", "--date=raw", "--format=%ad%n%s", "HEAD", "--") or ""
    _, date, title = [*head.split("\n"), "", ""][:3]
    return date, title


def latest_touching(repository: Worktree, paths: Iterable[str], most: int) -> list[str]:
    """The newest commits, merges aside, that changed any of these files."""
    feed = encode("".join(f"{line}\n" for line in (repository.head, "--", *paths)))
    listed = repository.read("rev-list", "--no-merges", f"--max-count={most}", "--stdin", feed=feed)
    return decode(listed).split()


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


def versions(
    repository: Worktree, tip: str, known: str, paths: Set[str]
) -> Iterator[tuple[str, str | None]]:
    """Each path with each blob that it has had in the commits that `tip` adds to `known`."""
    limit = sorted(paths) if len(paths) <= _MOST_ARGUMENTS else ()
    listed = repository.read("rev-list", "--full-history", tip, f"^{known}", "--", *limit)
    steps = [(commit, None) for commit in decode(listed).split()]
    for changes in parse_raw(raw_changes(repository, steps, "-m", "--", *limit)).values():
        yield from ((change.path, change.new) for change in changes if change.path in paths)


def came_or_went(
    repository: Worktree, known: str | None, within: Sequence[str]
) -> dict[str, list[str]]:
    """The files that each commit since `known` added or deleted; a merge, against every parent."""
    span = [str(repository.head), *([f"^{known}"] if known else [])]
    limit = within if len(within) <= _MOST_ARGUMENTS else ()
    listed = repository.read("rev-list", "--full-history", *span, "--", *limit)
    steps = [(commit, None) for commit in decode(listed).split()]
    output = raw_changes(repository, steps, "-c", "--", *limit)
    found: dict[str, list[str]] = {}
    fields, commit = iter(decode(output).split("\0")[:-1]), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
        elif (path := next(fields)) and set(field.split()[-1]) in ({"A"}, {"D"}):
            found.setdefault(commit, []).append(path)
    return found


def deleting(repository: Worktree, paths: Sequence[str]) -> list[tuple[str, None]]:
    """The commits, merges aside and the newest first, that deleted or renamed these files."""
    feed = encode("".join(f"{path}\n" for path in ("--", *paths) if "\n" not in path))
    listed = repository.read("rev-list", "--no-merges", str(repository.head), "--stdin", feed=feed)
    steps = [(commit, None) for commit in decode(listed).split()]
    within = paths if len(paths) <= _MOST_ARGUMENTS else ()
    return [(commit, None) for commit in deletions(repository, steps, within)]


def mentioning(repository: Worktree, numbers: Sequence[str]) -> list[str]:
    """The commits whose message may give one of these numbers to a request."""
    found: list[str] = []
    for start in range(0, len(numbers), _MOST_ARGUMENTS):
        pattern = f"[#!/ ]({'|'.join(numbers[start : start + _MOST_ARGUMENTS])})([^0-9]|$)"
        options = ("--extended-regexp", f"--grep={pattern}", str(repository.head), "--")
        found += decode(repository.read("rev-list", *options)).split()
    return list(dict.fromkeys(found))


def saying(repository: Worktree, words: str) -> list[str]:
    """The commits whose message holds these words."""
    options = ("--fixed-strings", f"--grep={words}", str(repository.head), "--")
    return decode(repository.read("rev-list", *options)).split()


def is_root(repository: Worktree, commit: str) -> bool:
    """Whether a commit really has no parent, whatever a shallow clone pretends."""
    return b"\nparent " not in repository.read("cat-file", "commit", commit).partition(b"\n\n")[0]
