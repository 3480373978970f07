"""What a commit's subject line says once a forge or a revert has had it."""

import re
import zlib

_TAG = r"(?:\[[\w.-]{1,40}\]:?|[\w-]{1,40}(?:\([^()]{0,80}\))?!?:)"


def plain_title(title: str) -> str:
    """A subject line without the request numbers that a forge appends to it."""
    title = title.strip()
    end = len(title)
    while title.endswith(")", 0, end) and (start := title.rfind(" (", max(end - 20, 0), end)) >= 0:
        if title[start + 2] not in "#!" or not title[start + 3 : end - 1].isdecimal():
            break
        end = start
    return title[:end]


def reverted_title(title: str) -> str | None:
    """The subject line that a revert quotes; or all that follows a conventional `revert:`.

    To please a linter, people write `chore: revert "…"` or `[SHOP-7] Revert "…"`.
    """
    if match := re.fullmatch(r'(Revert|Reapply) "(.+)"', title):
        return match[2] if match[1] == "Revert" else f'Revert "{match[2]}"'
    if match := re.fullmatch(r'(?i)revert(?:\([^()]{0,80}\))?!?:\s+(?:"(.+)"|(.+))', title):
        return match[1] or match[2]
    if match := re.fullmatch(rf'(?i)(?:{_TAG}\s+)?revert "(.+)"', title):
        return match[1]
    return None


def title_checksum(title: str) -> int:
    return zlib.crc32(plain_title(title).encode())
