import sys

import click

from neuro_decisions.cli.interrupts import until_interrupted
from neuro_decisions.errors import MissingExtra
from neuro_decisions.mcp.instructions import SNIPPET


@click.command("mcp")
@click.option(
    "--snippet",
    is_flag=True,
    help="Print the lines for AGENTS.md or CLAUDE.md that teach the Decision: trailer, and exit.",
)
def command(snippet: bool) -> None:
    """Serve decisions and the journal to a coding agent.

    An MCP server on stdin and stdout, for the agent to start; `install-hooks --mcp` registers it.

    \b
    Example:
      neuro-decisions -C ~/billing mcp
      neuro-decisions mcp --snippet >> AGENTS.md
    """
    if snippet:
        click.echo(f"\n{SNIPPET}", nl=False)
        return
    try:
        from neuro_decisions.mcp.server import serve
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("anyio", "mcp", "pydantic"):
            raise
        raise MissingExtra("mcp") from None
    if sys.stdin.isatty():
        click.echo("Waiting for an MCP client on stdin; Ctrl-D stops.", err=True)
    with until_interrupted():
        serve()
