import click

from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.agents.setup import agent_install
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.printing.setup_lines import agents_json, say, say_agents
from neuro_decisions.cli.repository import located
from neuro_decisions.errors import DecisionsError


@click.command("install-hooks")
@click.option(
    "--agent",
    "names",
    multiple=True,
    type=click.Choice([*HOSTS, "all"], case_sensitive=False),
    help="Which agent; repeatable. `all` takes those found. Default: claude.",
)
@click.option("--mcp", is_flag=True, help="Register the MCP server too.")
@click.option("--user", is_flag=True, help="For every repository, in your own settings.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks and the MCP server.")
@json_option
def command(names: tuple[str, ...], mcp: bool, user: bool, uninstall: bool, as_json: bool) -> None:
    """Hand decisions to a coding agent as it works.

    The agent gets the decisions about what a prompt names, and those that govern each file that
    it reads or edits. Its other settings are kept.

    \b
    Example:
      neuro-decisions install-hooks --agent claude --agent codex --mcp
    """
    if "opencode" in names and not (mcp or uninstall):
        raise DecisionsError("OpenCode has no command hooks; add --mcp to register the server")
    repository = None if user else located()
    hosts = [HOSTS[name] for name in names or ["claude"] if name != "all"]
    if uninstall:
        outcome = agent_install.uninstall(
            repository, list(HOSTS.values()) if "all" in names else hosts
        )
    else:
        root = repository.root if repository else None
        found = agent_install.found_hosts(root) if "all" in names else []
        outcome = agent_install.install(repository, hosts, found, mcp=mcp)
    if as_json:
        print_json(agents_json(outcome))
    elif outcome.changes:
        say_agents(outcome, "Removed" if uninstall else "Installed")
    elif uninstall:
        say("Nothing of ours was installed there.")
    elif not outcome.refusals:
        say("No coding agent with hooks was found. Name one with --agent.")
    if outcome.refusals:
        raise DecisionsError("\n".join(outcome.refusals))
