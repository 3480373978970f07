"""Whose commits wrote the lines that an agent reads or edits. Once cached, it starts no process."""

import json
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from zlib import crc32

from neuro_decisions.drift import line_marks
from neuro_decisions.drift.line_marks import checksums, key_of, marks_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.features import Claim
from neuro_decisions.recall.signals.by_path import LARGEST_FILE, on_disk
from neuro_decisions.recall.signals.focus import FileAccess, Focus, focus
from neuro_decisions.store.index.changes import rewrites

Change = tuple[str | None, str]  # a file's blob before a commit, and after

_MOST_CHANGES = 300  # the newest of one file


def focus_of(ws: Workspace, touch: FileAccess) -> Focus:
    source = on_disk(ws, touch.path)
    # The hook ran after the file was overwritten, so HEAD has the nearest thing to what was lost.
    if touch.written == source and (blob := ws.tree.blob(touch.path)):
        from neuro_decisions.git.blobs import Blobs

        with Blobs(ws.repo, largest=LARGEST_FILE) as blobs:
            source = (blobs.read(blob) or b"").decode("utf-8", "replace")
    return focus(touch, source)


def _work_out(ws: Workspace, changes: Iterable[Change], deadline: float) -> dict[str, str]:
    from neuro_decisions.git.blobs import Blobs

    found = {}
    with Blobs(ws.repo, largest=LARGEST_FILE) as blobs:
        for change in changes:
            if time.monotonic() > deadline:
                break  # the next call goes on from here
            old, new = (blobs.read(blob) if blob else b"" for blob in change)
            if old is None or new is None:
                old = new = b""
            found[key_of(*change)] = line_marks.fingerprint(old, new)
    ws.cache.put(found)
    return found


def fingerprints_of(ws: Workspace, changes: Collection[Change], deadline: float) -> list[str]:
    """Empty for a change that could not be read, or not in time."""
    known = ws.cache.get([key_of(*change) for change in changes])
    if missing := [change for change in changes if key_of(*change) not in known]:
        known |= _work_out(ws, missing, deadline)
    return [known.get(key_of(*change), "") for change in changes]


def claims(found: Focus, fingerprints: Sequence[str]) -> list[list[Counter[Claim]]]:
    """For each part: each fingerprint's claims on its lines. They are given the newest first."""
    lines = found.lines
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    singles, pairs = checksums([lines[n].encode("utf-8", "replace").strip() for n in numbers])
    repeats = Counter(singles)
    at_stake = set().union(*(part.stakes for part in found.parts))
    wanted: dict[int, list[int]] = {}
    for place, number in enumerate(numbers):
        if number in at_stake:
            wanted.setdefault(singles[place], []).append(place)
    taken: dict[int, tuple[bool, ...]] = {}
    claimed = []
    for text in fingerprints:
        marks = marks_of(text)
        own: dict[int, tuple[bool, bool, bool, bool]] = {}
        for single in marks.intersection(wanted):
            for place in wanted[single]:
                fit = (True, False, False)
                if repeats[single] > 1:
                    previous = place > 0 and pairs[place - 1] in marks
                    fit = (False, previous, place < len(pairs) and pairs[place] in marks)
                rival = taken.get(place, ())
                taken[place] = max(rival, fit)
                own[numbers[place]] = (*fit, fit > rival)
        claimed.append(own)
    return [
        [Counter((stakes[n], *fit) for n, fit in own.items() if n in stakes) for own in claimed]
        for stakes, _, _ in found.parts
    ]


def authors(
    ws: Workspace, path: str, at_stake: Focus, deadline: float
) -> list[dict[str, dict[Claim, int]]]:
    """For each part, the decisions whose commits wrote any of its lines."""
    decisions: dict[Change, list[str]] = {}
    for old, new, decision in rewrites(ws.index, ws.tree.former_names([path]), _MOST_CHANGES):
        decisions.setdefault((old, new), []).append(decision)
    key = ""
    if at_stake.whole:  # the dearest case, and one that comes again for the same text
        text = "\n".join(at_stake.lines).encode("utf-8", "replace")
        key = f"claims {len(text)} {crc32(text)} {crc32(ascii(decisions).encode())}"
        if known := ws.cache.get([key]):
            return [{one: {tuple(c): n for c, n in own} for one, own in json.loads(known[key])}]
    parts: list[dict[str, dict[Claim, int]]] = []
    for claimed in claims(at_stake, fingerprints_of(ws, decisions, deadline)):
        found: dict[str, dict[Claim, int]] = {}
        parts.append(found)
        for ids, own in zip(decisions.values(), claimed, strict=True):
            for decision in ids if own else ():
                found[decision] = own + Counter(found.get(decision))
    if key and time.monotonic() <= deadline:  # past it, some fingerprints may be lacking
        ws.cache.put({key: json.dumps([(one, [*own.items()]) for one, own in parts[0].items()])})
    return parts
