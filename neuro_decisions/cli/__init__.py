"""The command line. Each command is the `command` of a module here, imported when it is run."""

import gc
import importlib
import importlib.util
import io
import os
import sys

import click

from neuro_decisions import __version__
from neuro_decisions.cli.completion.offers import complete
from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.text import printable

GROUPS = {
    "Every day": ("why", "show", "query", "list", "review", "check", "invalidate", "restore"),
    "Set up": ("init", "init-hook", "install-hooks", "scan", "doctor", "demo", "completion"),
    "Write": ("suggest", "lint", "add", "edit", "approve", "delete", "backfill"),
    "Explore": ("impact", "conflicts", "graph", "annotate", "dashboard", "watch"),
    "Agents": ("mcp", "log", "pulse", "promote"),
    "Move data": ("export", "import"),
}
ALIASES = {"rm": "delete"}


def _module(name: str) -> str:
    return f"{__name__}.commands.{name.replace('-', '_')}{'_' if name == 'import' else ''}"


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = [name for group in GROUPS.values() for name in group]
        return [name for name in names if importlib.util.find_spec(_module(name))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if not any(name in group for group in GROUPS.values()):
            return None
        if not importlib.util.find_spec(_module(name)):
            return None
        command: click.Command = importlib.import_module(_module(name)).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, names in GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(n.ljust(width), c.get_short_help_str(80)) for n, c in commands.items() if c]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (DecisionsError, OSError) as error:
            raise click.ClickException(printable(str(error), keep="\n")) from None


def _change_folder(_context: click.Context, _option: click.Parameter, path: str | None) -> None:
    if path:
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            os.environ.pop(name, None)
        os.chdir(path)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    metavar="PATH",
    type=click.Path(exists=True, file_okay=False),
    callback=_change_folder,
    expose_value=False,
    help="Run as if started in PATH.",
)
@click.version_option(__version__, prog_name="neuro-decisions")
def program() -> None:
    """The reasons behind your code, from its commits and ADRs, kept true.

    \b
    Example:
      neuro-decisions why "why does roundFee run on each line?"
    """


def main() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - open until we exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if line := os.environ.get("_NEURO_DECISIONS_LINE"):
        complete(program, line)
        return
    # A scan makes a million small objects and no cycles; looking for some slows it by a fifth.
    gc.set_threshold(1_000_000)
    try:
        os.getcwd()
    except OSError:
        sys.exit("Error: the current folder no longer exists; change to one that does")
    program()
