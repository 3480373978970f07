import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

import click

from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import opened
from neuro_decisions.facade import Facade
from neuro_decisions.model.text import printable
from neuro_decisions.recall.annotate import Annotated, annotate

_SHOWN_ON_A_LINE = 3
_BATCH = 2000


def _input_lines() -> Iterator[str]:
    for raw in sys.stdin.buffer:
        line = raw.decode("utf-8", "surrogateescape").removesuffix("\n")
        # `git ls-files -z` and `rg -l0` end each path with a NUL, and never the line.
        yield from line.split("\0")[:-1] if raw.endswith(b"\0") else [line]


def _annotated(facade: Facade, lines: Iterable[str]) -> Iterator[Annotated]:
    numbered = enumerate(lines, 1)
    while batch := facade.ask(annotate, list(islice(numbered, _BATCH))):
        yield from batch
        if len(batch) < _BATCH:
            return


def _remark(governing: list[dict[str, str]], shown: int) -> str:
    named = [f"{one['uri']} {one['title']} [{one['status']}]" for one in governing[:shown]]
    if len(governing) > shown:
        named.append(f"{len(governing) - shown} more")
    return f"\tgoverned_by: {printable('; '.join(named))}" if governing else ""


@click.command("annotate")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"At most N decisions for a hit.  [default: {_SHOWN_ON_A_LINE} in text, all in JSON]",
)
@json_option
def command(paths: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Add the decisions that govern each hit of a code search.

    With no PATH, it reads paths, or the output of `git grep -n` or `rg --json`, from stdin. Every
    line comes out again in its own form, with `governed_by` added to the hits.

    \b
    Example:
      git grep -n roundFee | neuro-decisions annotate
    """

    piped = paths in ((), ("-",))
    if not paths and sys.stdin.isatty():
        raise click.UsageError(
            "Name a path, or pipe in the output of `git grep -n` or `rg --json`."
        )
    hits = []
    with opened() as facade:
        for line, event, hit, governing in _annotated(facade, _input_lines() if piped else paths):
            added = {"governed_by": governing[:limit]} if hit else {}
            if as_json:
                hits += [hit._asdict() | added] if hit else []
            elif event:
                click.echo(json.dumps(event | added))
            else:
                remark = _remark(governing, limit or _SHOWN_ON_A_LINE)
                text = line.removesuffix("\r") + remark if remark else line
                click.echo(text.encode("utf-8", "surrogateescape"))
    if as_json:
        print_json(hits)
