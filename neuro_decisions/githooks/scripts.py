"""The text of the hook scripts, put together from the templates."""

import os
import re
import shlex
from pathlib import Path

PROGRAM = "neuro-decisions-git-hook"
SHEBANG = b"#!/bin/sh\n"

_BLOCK = re.compile(rb"^# >>> neuro-decisions >>>.*^# <<< neuro-decisions <<<\r?\n?", re.M | re.S)
_PROGRAM_LINE = re.compile(rb"^\tprogram=(.*?)\n\t\[ -x ", re.M | re.S)


def _template(name: str, **values: str) -> str:
    packaged = Path(__file__).with_name("templates")
    # An editable install runs from the checkout, where the templates are at the top level.
    folder = packaged if packaged.is_dir() else Path(__file__).parents[2] / "hooks"
    text = (folder / name).read_text(encoding="utf-8").rstrip("\n")
    return re.sub(r"@([A-Z]+)@", lambda found: values[found[1].lower()], text)


def call(hook: str, program: str) -> str:
    """Shell code that runs the program by its path on this machine."""
    return f"{_template('program.sh', program=shlex.quote(program))}\n{_template(hook)}"


def standalone(hook: str, program: str) -> bytes:
    """The script that a relay runs."""
    return SHEBANG + os.fsencode(f"{call(hook, program)}\nexit 0\n")


def relay(hook: str) -> str:
    """One line that runs this clone's own script, if it has one. It is fit to commit or share."""
    return _template("relay.sh", hook=hook)


def block(hook: str, body: str) -> bytes:
    """`body`, after whichever hook it displaced, between the marks that we know it by."""
    return os.fsencode(_template("frame.sh", hook=hook, body=body) + "\n")


def has_block(script: bytes) -> bool:
    return _BLOCK.search(script) is not None


def with_block(script: bytes, new: bytes) -> bytes:
    """`script` with our block replaced. Lines that others added around it stay."""
    return _BLOCK.sub(lambda _: new, script)


def program_in(script: bytes) -> str | None:
    """The path that a script calls, or None when it only relays."""
    found = _PROGRAM_LINE.search(script)
    return shlex.split(os.fsdecode(found[1]))[0] if found else None
