"""What a commit's subject line says once a forge or a revert has had it."""

import re
import zlib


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
    match = re.fullmatch(r'(Revert|Reapply) "(.+)"', title)
    if not match:
        return None
    return match[2] if match[1] == "Revert" else f'Revert "{match[2]}"'


def title_checksum(title: str) -> int:
    return zlib.crc32(plain_title(title).encode())
