"""Sharing post-commit and post-merge with Git LFS.

`git lfs install` fails on a hook that is not its own. It judges by the first 1,024 bytes, less the
white space around them, so its script stays where it is and ours follows beyond that.
"""

import re

HOOKS = ("post-commit", "post-merge")
FIRST_HOOK = "post-checkout"  # which it writes before it comes to those, and we never touch
_JUDGED = 1024
_SCRIPT = re.compile(rb'#!/bin/sh\ncommand -v git-lfs .*\ngit lfs [a-z-]+ "\$@"\n')
_ROOM = re.compile(rb"\A(%s) +\n" % _SCRIPT.pattern)


def is_its_script(script: bytes) -> bool:
    return _SCRIPT.fullmatch(script) is not None


def script_like(first: bytes, hook: str) -> bytes:
    """What the version that wrote `first` would write for `hook`, if anything."""
    wanted = hook in HOOKS and is_its_script(first)
    return first.replace(FIRST_HOOK.encode(), hook.encode()) if wanted else b""


def with_room(script: bytes) -> bytes:
    return script.ljust(_JUDGED) + b"\n"


def without_room(script: bytes) -> bytes:
    return _ROOM.sub(rb"\1", script)
