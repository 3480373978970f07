"""Answering a shell that asks what may follow on a command line.

The scripts in `shells/` read one offer a line: a word, a tab and its description; or `:files` or
`:folders`. Click's own scripts would put a word from a commit on the command line unquoted.
"""

import os
import re
from collections.abc import Iterator

import click
from click.shell_completion import ShellComplete, split_arg_string

from neuro_decisions.cli.completion.completers import FILES, FOLDERS, attach
from neuro_decisions.model.text import printable, shorten

# No shell gives these characters a meaning, so a word made of them needs no quoting.
_PLAIN_WORD = re.compile(r"[\w-][\w.,:/@#+=-]{0,200}")
_LONGEST_DESCRIPTION = 90


def _words(line: str) -> tuple[list[str], str]:
    """The arguments so far, and the one that is being typed."""
    # The mark makes a word of the nothing that follows a closing space.
    program, *words = split_arg_string(f"{line}\0")
    if os.path.basename(program) in ("git", "git.exe") and "decisions" in words:
        before, words = words[: (at := words.index("decisions"))], words[at + 1 :]
        words[:0] = before[before.index("-C") :][:2] if "-C" in before else []
    *arguments, typed = words or [""]
    return list(map(os.path.expanduser, arguments)), typed.removesuffix("\0")


def offers(program: click.Group, line: str) -> Iterator[str]:
    arguments, typed = _words(line)
    context = click.Context(program)
    if command := next(filter(None, (program.get_command(context, a) for a in arguments)), None):
        attach(command)
    # Click completes the value of `--status=AC` alone.
    option = typed[: typed.find("=") + 1] if typed.startswith("-") else ""
    asked = ShellComplete(program, {}, "neuro-decisions", "")
    for item in asked.get_completions(arguments, typed):
        if item.type in (FILES, FOLDERS):
            yield ":files" if item.type == FILES else ":folders"
        elif _PLAIN_WORD.fullmatch(word := f"{option}{item.value}"):
            yield f"{word}\t{shorten(printable(item.help or ''), _LONGEST_DESCRIPTION)}"


def complete(program: click.Group, line: str) -> None:
    click.echo("".join(f"{offer}\n" for offer in offers(program, line)), nl=False)
