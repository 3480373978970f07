"""What `add` and `edit` share: the fields of a decision file, and the report."""

import os
from collections.abc import Callable
from typing import Any

import click

from neuro_decisions.authoring.decision_files import Written, read_back
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import print_either
from neuro_decisions.facade import Facade
from neuro_decisions.model.text import printable

_ONE = (
    ("--context", "TEXT", "What called for a decision."),
    ("--decision", "TEXT", "What was decided, and why."),
    ("--consequences", "TEXT", "What follows from it, good and bad."),
    ("--status", "STATUS", "accepted, proposed, rejected, deprecated or superseded."),
    ("--date", "YYYY-MM-DD", "When it was decided."),
)
_MANY = (
    ("--alternative", "alternatives", "TEXT", "An option that was turned down"),
    ("--area", "areas", "GLOB", "Files that it governs, from the top; ./ and ../ start here"),
    ("--subject", "subjects", "NAME", "A name in the code that it is about"),
    ("--forbid", "forbid", "GUARD", "Code that must not appear: '`eval($$$)` in src/**'"),
    ("--require", "require", "GUARD", "Code that must stay: '`pool_size: 5` in app.yaml'"),
    ("--author", "deciders", "NAME", "Who decided"),
    ("--supersedes", "supersedes", "ID", "A decision that it retires"),
    ("--overrides", "overrides", "ID", "A broader decision that it replaces within its areas"),
    ("--constrains", "constrains", "ID", "A decision that must keep within it"),
    ("--relates-to", "relates_to", "ID", "A decision to read with it"),
    ("--motivates", "motivates", "ID|TEXT", "A decision or a ticket that it led to"),
    ("--implements", "implements", "ID|TEXT", "A decision or a ticket that it carries out"),
    ("--affects", "affects", "NAME", "A component that it affects"),
    ("--derives-from", "derives_from", "ID|TEXT", "A source to cite without a snapshot"),
    ("--doc", "documents", "FILE|URL", "A source document to snapshot into the record"),
)


def from_here(_: click.Context, __: click.Parameter, globs: tuple[str, ...]) -> tuple[str, ...]:
    """`./x` and `../x` start at the current folder, and any other area at the top."""
    return tuple(
        os.path.join(os.getcwd(), glob)
        if glob.replace(os.sep, "/").partition("/")[0] in (".", "..")
        else glob
        for glob in globs
    )


def field_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, name, metavar, text in reversed(_MANY):
        callback = from_here if name == "areas" else None
        option = click.option(
            flag,
            name,
            metavar=metavar,
            multiple=True,
            callback=callback,
            help=f"{text}; repeatable.",
        )
        command = option(command)
    for flag, metavar, text in reversed(_ONE):
        command = click.option(flag, metavar=metavar, help=text)(command)
    return command


def given(fields: dict[str, Any]) -> dict[str, Any]:
    """The options that were passed, an empty one included."""
    return {name: value for name, value in fields.items() if value not in (None, ())}


def report(facade: Facade, verb: str, written: Written, as_json: bool) -> None:
    decision = facade.graded(read_back, written)
    print_either(
        as_json,
        decision.to_json(),
        "\n".join([f"{verb} {printable(written.path)}", *decision_lines([decision])]),
    )
