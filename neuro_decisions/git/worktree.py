"""Finding the repository that a path belongs to, and running git in it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import lru_cache

from neuro_decisions.errors import DecisionsError, GitError, NotARepository, Unsupported
from neuro_decisions.git import process
from neuro_decisions.model.paths import folded
from neuro_decisions.model.tuples import NamedTuple

STORE_FOLDER = "neuro-decisions"

# A hook's environment names its own repository, and would override the one that we were given.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_PATHSPEC_MODES = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_PLAIN_READING = {
    "GIT_NO_REPLACE_OBJECTS": "1",  # replace refs are local, and every clone must agree
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",
}
# The first stops a partial clone's lazy fetch on new gits; the second fails it on old ones.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_HASH_LENGTHS = (40, 64)
_IGNORE_CASE, _PRECOMPOSE = "core.ignorecase", "core.precomposeunicode"
_CONFIG = (
    r"^(decisions\..*|extensions\.partialclone|remote\..*\.promisor"
    rf"|{_IGNORE_CASE}|{_PRECOMPOSE})$"
)
_FALSE = ("false", "no", "off", "0", "")


class Worktree(NamedTuple):
    """One worktree of a clone, and the HEAD that it had when it was located."""

    root: str | None  # None in a bare repository
    git_dir: str
    common_dir: str
    head: str | None  # None before the first commit
    config: tuple[tuple[str, str], ...]  # what `_CONFIG` picks, in git's order, keys in lower case
    here: str  # the folder that it was located from, where a relative path starts
    offline: bool  # a hook: git may not fetch what a partial clone lacks
    refusal: str | None = None  # why this git may run no command: a hook can still find its log

    @property
    def index_folder(self) -> str:
        return os.path.join(self.git_dir, STORE_FOLDER)

    @property
    def status_folder(self) -> str:
        return os.path.join(self.common_dir, STORE_FOLDER)

    @property
    def partial(self) -> bool:
        return any(key.startswith(("extensions.", "remote.")) for key, _ in self.config)

    def _is_set(self, key: str) -> bool:
        return dict(self.config).get(key, "").lower() not in _FALSE

    def shallow_boundary(self) -> list[str]:
        """The commits whose parents this clone lacks."""
        try:
            with open(os.path.join(self.common_dir, "shallow"), "rb") as file:
                return sorted(file.read().decode().split())
        except FileNotFoundError:
            return []

    def located_again(self) -> Worktree:
        """The same repository, with the HEAD that it has now."""
        return self._replace(head=self.ask("rev-parse", "--verify", "--quiet", "HEAD"))

    def command(self, *arguments: str) -> list[str]:
        """Git's arguments for a command in this repository, run from its root."""
        if self.refusal:
            raise Unsupported(self.refusal)
        work_tree = [f"--work-tree={self.root}"] if self.root else []
        return [
            "-C",
            self.root or self.git_dir,
            f"--git-dir={self.git_dir}",
            *work_tree,
            *arguments,
        ]

    def environment(self) -> dict[str, str]:
        """The environment for reading: literal paths, no replace refs, no optional locks."""
        env = environment_without(*_LOCATING, *_PATHSPEC_MODES, "GIT_DIFF_OPTS")
        return env | _PLAIN_READING | (_OFFLINE if self.offline else {})

    def staging_environment(self) -> dict[str, str]:
        """The same, with the index that `git commit -a` has staged into, if we are its hook."""
        index = os.environ.get("GIT_INDEX_FILE")
        return self.environment() | ({"GIT_INDEX_FILE": os.path.abspath(index)} if index else {})

    def start(self, *arguments: str) -> process.Started:
        return process.Started(self.command(*arguments), self.environment())

    def read(self, *arguments: str, feed: bytes | None = None) -> bytes:
        """The output of a command that changes nothing. Raises GitError when it fails."""
        if feed is None:
            code, output = self.start(*arguments).finish()
            if code == 0:
                return output
        return process.run(self.command(*arguments), self.environment(), feed or b"")

    def ask(self, *arguments: str) -> str | None:
        """A one-line answer, or None when the command fails."""
        code, output = self.start(*arguments).finish()
        return None if code else process.decode(output).removesuffix("\n")

    def stream(self, *arguments: str) -> Iterator[bytes]:
        return process.stream(self.command(*arguments), self.environment())

    def write(self, *arguments: str, feed: bytes = b"") -> bytes:
        """Runs a command that changes something, in the user's own environment."""
        return process.run(self.command(*arguments), environment_without(*_LOCATING), feed)

    def below(self, folder: str, path: str) -> str | None:
        """What `path` adds to `folder`, comparing names as this clone's file system does."""
        top, names = folder.rstrip(os.sep).split(os.sep), path.split(os.sep)
        start = names[: len(top)]
        if self._is_set(_IGNORE_CASE) or os.name == "nt":
            top, start = [*map(folded, top)], [*map(folded, start)]
        return "/".join(names[len(top) :]) if start == top else None

    def relative(self, path: str, start: str | None = None) -> str | None:
        """`path` as git names it ('' for the root), or None when it lies outside."""
        if self.root is None:
            return path.strip("/")
        full = os.path.normpath(os.path.join(start or self.here, path))
        folder, name = os.path.split(full)
        for spelling in (
            full,
            os.path.join(os.path.realpath(folder), name),
            os.path.realpath(full),
        ):
            if (inside := self.below(self.root, spelling)) is not None:
                return self._as_git_spells(self.root, inside)
        return None

    def _as_git_spells(self, root: str, path: str) -> str:
        """Git tries the file system when it makes a clone, and these settings say what it found."""
        ignore_case = self._is_set(_IGNORE_CASE)
        if not path or not (ignore_case or self._is_set(_PRECOMPOSE)):
            return path
        from neuro_decisions.git.spelling import respelt

        return respelt(root, path, lambda folder: _names_at_head(self, folder), ignore_case)

    def inside(self, path: str, kind: str = "path") -> str:
        """As `relative`, but one that lies outside is refused."""
        if (found := self.relative(path)) is None:
            raise DecisionsError(f"{path} is outside the repository; name a {kind} in it")
        return found


@lru_cache(maxsize=64)
def _names_at_head(repository: Worktree, folder: str) -> list[str]:
    listing = ("ls-tree", "-z", "--name-only", f"{repository.head}:{folder}")
    return ((repository.head and repository.ask(*listing)) or "").split("\0")[:-1]


def environment_without(*names: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in names}


def locate(
    path: str,
    *,
    inherit: bool = False,
    offline: bool = False,
    meanwhile: Callable[[], object] | None = None,
) -> Worktree:
    """The repository around `path`; with `inherit`, any that `GIT_DIR` names instead, as for git.

    `meanwhile` is called while git works, which lets a hook do its imports for free.
    """
    env = dict(os.environ) if inherit else environment_without(*_LOCATING)
    start = os.path.realpath(path)
    if not os.path.isdir(start):
        raise NotARepository(f"{path} is not a folder; name one inside a git repository")
    places = ("--absolute-git-dir", "--git-common-dir", "--show-toplevel")
    # Only a git that is too old to know `--end-of-options` answers the option after it.
    head = ("--revs-only", "--end-of-options", "HEAD", "--is-bare-repository")
    asked = process.Started(["-C", start, "rev-parse", *places, *head], env)
    listed = process.Started(["-C", start, "config", "-z", "--get-regexp", _CONFIG], env)
    if meanwhile:
        meanwhile()
    code, output = asked.finish()
    entries = process.decode(listed.finish()[1]).split("\0")[:-1]
    # A key with no value is git's spelling of true.
    pairs = [(entry if "\n" in entry else f"{entry}\ntrue").partition("\n") for entry in entries]

    answers, refusal = os.fsdecode(output).split("\n"), None
    if code or len(answers) != 5 or len(answers[3]) not in _HASH_LENGTHS:
        answers, refusal = _locate_step_by_step(start, env)
    git_dir, common_dir, root, commit = answers[:4]
    if root := root and os.path.normpath(root):
        _refuse_jujutsu(start, root)
    return Worktree(
        root=root or None,
        git_dir=os.path.normpath(git_dir),
        common_dir=os.path.normpath(os.path.join(start, common_dir)),
        head=commit or None,
        config=tuple((key, value) for key, _, value in pairs),
        here=start,
        offline=offline,
        refusal=refusal,
    )


def _refuse_jujutsu(start: str, root: str = "") -> None:
    """Below `root`, git would take such a workspace for a folder of the repository around it."""
    folder, name = start, "."
    while name and len(folder) > len(root) and not os.path.lexists(os.path.join(folder, ".git")):
        if os.path.exists(store := os.path.join(folder, ".jj", "repo")):
            way_out = (
                "Run `jj git colocation enable` there, which adds one"
                if os.path.isdir(store)
                else "Use the main workspace: `jj git colocation enable` gives one to that alone"
            )
            raise NotARepository(
                f"{folder} is a Jujutsu workspace with no .git, so git cannot read its history.\n"
                + way_out
            )
        folder, name = os.path.split(folder)


def _locate_step_by_step(start: str, env: dict[str, str]) -> tuple[list[str], str | None]:
    """For no commit, no work tree, a line break in a path, or an old git, with its refusal."""
    from neuro_decisions.git import release

    def ask(*arguments: str) -> str:
        code, output = process.Started(["-C", start, "rev-parse", *arguments], env).finish()
        return "" if code else os.fsdecode(output).removesuffix("\n")

    try:
        found = process.run(["-C", start, "rev-parse", "--git-dir"], env | {"LC_ALL": "C"})
    except GitError as error:
        if "not a git repository" not in str(error).lower():
            raise NotARepository(release.refusal(release.installed()) or str(error)) from None
        _refuse_jujutsu(start)
        raise NotARepository(
            f"{start} is not in a git repository; change to one, or pass -C PATH"
        ) from None
    git_dir = os.path.realpath(os.path.join(start, os.fsdecode(found).removesuffix("\n")))
    root = ask("--show-toplevel")
    if not root and os.path.basename(git_dir) == ".git" and ask("--is-bare-repository") == "false":
        root = os.path.dirname(git_dir)
    answers = [git_dir, ask("--git-common-dir"), root, ask("--verify", "--quiet", "HEAD")]
    return answers, release.refusal(release.installed())
