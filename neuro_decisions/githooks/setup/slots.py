"""Our script in a hooks folder, with the hook that it displaced kept beside it."""

import itertools
import os
import re
import shutil
from pathlib import Path

from neuro_decisions.githooks import scripts
from neuro_decisions.githooks.setup import git_lfs
from neuro_decisions.userfiles import replace_content

# A prefix: Node refuses an extension that it does not know, and dispatchers run `<hook>.*`.
_KEPT = "before-neuro-decisions-"
_NAMESAKES = ".hooks-before-neuro-decisions"
# It asks for its own name, sources a file that may, or is compiled and cannot be read.
_MINDS_ITS_NAME = re.compile(
    rb"\$\{?0|BASH_SOURCE|basename|argv\[0\]|args\[0\]|process\.argv|__file|PROGRAM_NAME"
    rb"|\0|^\s*(\.|source)\s",
    re.I | re.M,
)
_ONLY_ITS_FOLDER = re.compile(rb"dirname (-- )?\"?\$\{?(0|BASH_SOURCE)|\$\{0%/\*\}")


def content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def is_ours(path: Path) -> bool:
    return scripts.has_block(content(path))


def kept_path(folder: Path, hook: str) -> Path:
    return folder / f"{_KEPT}{hook}"


def namesake_folder(folder: Path) -> Path:
    return Path(os.path.realpath(folder)).parent / _NAMESAKES


def wraps_another(slot: Path, hook: str) -> bool:
    return is_ours(slot) and os.path.lexists(kept_path(slot.parent, hook))


def _lfs_script(slot: Path, hook: str) -> bytes:
    """That of Git LFS, if it is at `slot` or would be but for ours."""
    rest = scripts.with_block(content(slot), b"")
    if rest == scripts.SHEBANG and is_ours(slot) and not wraps_another(slot, hook):
        return git_lfs.script_like(content(slot.parent / git_lfs.FIRST_HOOK), hook)
    plain = os.access(slot, os.X_OK) and not slot.is_symlink()
    return rest if plain and git_lfs.is_its_script(rest) else b""


def is_in_lfs_way(slot: Path, hook: str) -> bool:
    """Whether `git lfs install` fails here, and would not after `occupy`."""
    if wraps_another(slot, hook):
        return git_lfs.is_its_script(content(kept_path(slot.parent, hook)))
    return is_ours(slot) and bool(_lfs_script(slot, hook))


def occupy(slot: Path, hook: str, body: str) -> list[str]:
    """Puts our script at `slot`. Returns what the user should know."""
    notes = []
    kept = kept_path(slot.parent, hook)
    block = scripts.block(hook, body)
    if is_in_lfs_way(slot, hook) and wraps_another(slot, hook):
        notes += vacate(slot, hook)
    if lfs_script := _lfs_script(slot, hook):
        replace_content(slot, git_lfs.with_room(lfs_script) + block)
    elif is_ours(slot):
        replace_content(slot, scripts.with_block(content(slot), block))
    else:
        # Written first, so that a full disk leaves the user's hook where it was.
        draft = slot.with_name(f"{slot.name}.neuro-decisions-draft")
        replace_content(draft, scripts.SHEBANG + block)
        if os.path.lexists(slot):
            if os.path.lexists(kept):
                notes.append(f"An older {hook}, since replaced, is saved as {_set_aside(kept)}.")
            slot.rename(kept)
        draft.rename(slot)
    slot.chmod(slot.stat().st_mode | 0o111)
    if os.access(kept, os.X_OK):
        notes.append(f"Your {hook} hook still runs first, from {kept.name}.")
        if kept.is_symlink() or _MINDS_ITS_NAME.search(_ONLY_ITS_FOLDER.sub(b"", content(kept))):
            notes += _lend_name(slot.parent, hook)
    return notes


def vacate(slot: Path, hook: str) -> list[str]:
    """Takes our script away, and puts back what it displaced."""
    if not is_ours(slot):
        return []
    notes = []
    kept = kept_path(slot.parent, hook)
    rest = git_lfs.without_room(scripts.with_block(content(slot), b""))
    if rest.strip() != scripts.SHEBANG.strip():
        replace_content(slot, rest)
        if not os.path.lexists(kept):
            return []
        notes.append(f"The lines that were added to {hook} are saved as {_set_aside(slot)}.")
    if os.path.lexists(kept):
        kept.replace(slot)
    else:
        slot.unlink()
    _take_name_back(slot.parent, hook)
    return notes


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.saved-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _lend_name(folder: Path, hook: str) -> list[str]:
    """Lets a kept hook run under its old name, in a folder of links to its old neighbours.

    Overcommit, husky 4 and many a hand-made dispatcher choose what to do by their own name.
    """
    namesakes = namesake_folder(folder)
    real = Path(os.path.realpath(folder))
    names = [entry.name for entry in real.iterdir() if not is_ours(entry)]
    targets = {name: name for name in names if not name.startswith(_KEPT)}
    targets |= {name.removeprefix(_KEPT): name for name in names if name.startswith(_KEPT)}
    try:
        namesakes.mkdir(exist_ok=True)
        for name, target in targets.items():
            if (namesakes / name).is_symlink():
                (namesakes / name).unlink()
            if not (namesakes / name).exists():
                (namesakes / name).symlink_to(Path("..", real.name, target))
    except OSError as error:
        return [f"Your {hook} hook now sees another name for itself ({error.strerror})."]
    return []


def _take_name_back(folder: Path, hook: str) -> None:
    namesakes = namesake_folder(folder)
    if not namesakes.is_dir() or namesakes.is_symlink():
        return
    if (namesakes / hook).is_symlink():
        (namesakes / hook).unlink()
    only_links = all(entry.is_symlink() for entry in namesakes.iterdir())
    if only_links and not any(folder.glob(f"{_KEPT}*")):
        shutil.rmtree(namesakes)
