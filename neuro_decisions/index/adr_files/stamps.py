"""Telling cheaply whether a file or a folder of the working tree has changed."""

import os
import time
import zlib

POINTER = ".adr-dir"

_SECOND = 1_000_000_000


def stamp(path: str) -> str:
    """Differs after any change to `path`; empty when nothing is there."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return ""
    return f"{found.st_mtime_ns} {found.st_ctime_ns} {found.st_size} {found.st_ino}"


def lasting_stamp(path: str) -> str | None:
    """None so soon after a change that, within one tick of the clock, another would not show."""
    now = stamp(path)
    changed = int(now.partition(" ")[0] or 0)
    tick = _SECOND // 50 if changed % _SECOND else 2 * _SECOND
    return None if abs(time.time_ns() - changed) < tick else now


def listing(folder: str) -> list[str]:
    """Its pages, its `.adr-dir`, and its real subfolders, each with a closing slash."""
    from neuro_decisions.adr.file_kinds import SUFFIXES

    try:
        with os.scandir(folder) as entries:
            names = [f"{e.name}/" if e.is_dir(follow_symlinks=False) else e.name for e in entries]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(n for n in names if n == POINTER or n.lower().endswith(("/", *SUFFIXES)))


def checksum(names: list[str]) -> int:
    return zlib.crc32(os.fsencode("\0".join(names)))


def listing_checksum(folder: str) -> int | None:
    try:
        return None if os.path.islink(folder) else checksum(listing(folder))
    except OSError:
        return None
