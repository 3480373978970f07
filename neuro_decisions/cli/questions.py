"""Asking a person, or a script on standard input, to choose."""

import sys
from collections.abc import Sequence

import click

from neuro_decisions.model.text import printable

# Each choice as a question offers it. It is typed as the word, or as the letter in brackets.
SKIP, UNDO, QUIT = "[s]kip", "[u]ndo", "[q]uit"
_NO_VERDICT = "No verdict was given here; `neuro-decisions undo ID` takes back an older."


def ask(question: str) -> str | None:
    """None once the input has ended, or the user has interrupted."""
    try:
        answer = input(question).strip()
    except (EOFError, KeyboardInterrupt):
        click.echo()
        return None
    if not sys.stdin.isatty():
        click.echo(printable(answer))
    return answer


def _meant(answer: str, choices: Sequence[str]) -> str | None:
    word = answer.lower().removeprefix("still ")
    for choice in choices:
        before, key, rest = choice.replace("]", "[").split("[")
        if word in (key, before + key + rest):
            return choice
    return None


def listed(choices: Sequence[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}" if choices[1:] else choices[0]


def choose(question: str, choices: Sequence[str], default: str, no_undo: str = _NO_VERDICT) -> str:
    """`no_undo` is said to one who asks for an undo that is not among the choices."""
    while (answer := ask(question)) is not None:
        if choice := _meant(answer, [*choices, QUIT]) if answer else default:
            return choice
        if _meant(answer, [UNDO]):
            click.echo(no_undo)
    return QUIT
