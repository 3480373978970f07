"""The command line. Each command is the `command` of a module here, imported when it is run."""

import gc
import importlib
import io
import os
import sys

import click
from click.shell_completion import CompletionItem

from neuro_decisions import __version__
from neuro_decisions.cli.interrupts import heed_interrupts
from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.deeds import accounted
from neuro_decisions.model.text import printable

# Each summary repeats the first line of a command's help, so that listing them imports none.
GROUPS = {
    "Every day": {
        "why": "Show the decisions in force about a name, a file or a line.",
        "show": "Show a decision, its status history and the diff that made it stale.",
        "query": "Search decisions by their words or their meaning.",
        "list": "List the decisions, the newest first.",
        "review": "Step through the STALE decisions, the worst first.",
        "check": "List the earlier decisions that a change touches, before it lands.",
        "invalidate": "Retract a decision, until it is restored.",
        "restore": "Say that a decision holds, for the code now at HEAD.",
        "undo": "Take back the last verdict on a decision.",
        "share": "Commit this clone's verdicts, for the whole team.",
        "pr": "Keep decisions through a pull request's squash, or get them back.",
    },
    "Set up": {
        "init": "Set up the git hooks and every coding agent found.",
        "init-hook": "Install git hooks that say when a decision goes STALE.",
        "install-hooks": "Hand decisions to a coding agent as it works.",
        "scan": "Catch the index up with HEAD, and report on it.",
        "doctor": "Check that the hooks would run and the stores are sound.",
        "demo": "Follow one decision through its life, in a throwaway repository.",
        "completion": "Print the script that completes commands, ids and subjects.",
    },
    "Write": {
        "suggest": "Print trailers to fill in for what is staged, or areas for an ADR.",
        "lint": "Warn of mistakes in the trailers of commit messages.",
        "add": "Write a decision file.",
        "edit": "Change some fields of a decision file.",
        "approve": "Accept a PROPOSED decision file.",
        "delete": "Remove a decision file and the links to it (also `rm`).",
        "backfill": "Find old commits whose prose gives a reason.",
    },
    "Explore": {
        "impact": "Show what revisiting a decision would touch.",
        "conflicts": "List decisions and links that disagree.",
        "graph": "Print the links between decisions as Mermaid or DOT.",
        "annotate": "Add the decisions that govern each hit of a code search.",
        "dashboard": "Browse, search and review the decisions in a web page.",
        "watch": "Warn as soon as an edit drifts a decision, before the commit.",
    },
    "Agents": {
        "mcp": "Serve decisions and the journal to a coding agent.",
        "log": "Read or add to the journal of goals, choices and findings.",
        "pulse": "Show what is open in the journal, and what waits for review.",
        "promote": "Turn a journal decision into trailers or a proposed ADR.",
    },
    "Many repositories": {
        "hub": "Run a hub for many repositories, publish to it, or pull from it.",
    },
    "Move data": {
        "export": "Print every decision as JSON Lines or Markdown.",
        "import": "Bring in the verdicts and journal of an export, or neuralmind's invalidations.",
    },
}
SUMMARIES = {name: summary for group in GROUPS.values() for name, summary in group.items()}
ALIASES = {"rm": "delete"}


def _module(name: str) -> str:
    return f"{__name__}.commands.{name.replace('-', '_')}{'_' if name == 'import' else ''}"


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in SUMMARIES:
            return None
        command: click.Command = importlib.import_module(_module(name)).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, SUMMARIES))
        for title, group in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in group.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        named = [
            CompletionItem(n, help=s) for n, s in SUMMARIES.items() if n.startswith(incomplete)
        ]
        return named + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with accounted():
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
            if not stream.isatty():  # as git writes; Windows would use its ANSI code page
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8", errors=sys.stdin.errors)
    if line := os.environ.get("_NEURO_DECISIONS_LINE"):
        from neuro_decisions.cli.completion.offers import complete

        complete(program, line)
        return
    # A scan makes a million small objects and no cycles; looking for some slows it by a fifth.
    gc.set_threshold(1_000_000)
    try:
        os.getcwd()
    except OSError:
        sys.exit("Error: the current folder no longer exists; change to one that does")
    heed_interrupts()
    program()
