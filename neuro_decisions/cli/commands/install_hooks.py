import click

from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.agents.setup import agent_install
from neuro_decisions.agents.setup.features import GATE, TEACH
from neuro_decisions.cli.agent_options import gate_option, teach_option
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
@gate_option
@teach_option
@click.option("--user", is_flag=True, help="For every repository, in your own settings.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks, the skill and the MCP server.")
@json_option
def command(
    names: tuple[str, ...],
    mcp: bool,
    gate: bool | None,
    teach: bool | None,
    user: bool,
    uninstall: bool,
    as_json: bool,
) -> None:
    """Hand decisions to a coding agent as it works.

    The agent gets the decisions about what a prompt names, and those that govern each file that
    it reads or edits. Its other settings are kept. --gate and --teach are off at first, and then
    stay as you last set them.

    \b
    Example:
      neuro-decisions install-hooks --agent claude --agent codex --mcp
      neuro-decisions install-hooks --gate --teach
    """
    if uninstall and (gate, teach) != (None, None):
        raise click.UsageError(
            "--uninstall removes everything; --no-gate or --no-teach alone turns that off"
        )
    repository = None if user else located()
    hosts = [HOSTS[name] for name in names or ["claude"] if name != "all"]
    if uninstall:
        outcome = agent_install.uninstall(
            repository, list(HOSTS.values()) if "all" in names else hosts
        )
    else:
        root = repository.root if repository else None
        found = agent_install.found_hosts(root) if "all" in names else []
        switches = {GATE: gate, TEACH: teach}
        outcome = agent_install.install(repository, hosts, found, mcp=mcp, switches=switches)
    if as_json:
        print_json(agents_json(outcome))
    elif outcome.changes or (uninstall and outcome.notes):
        say_agents(outcome)
    elif uninstall:
        say("Nothing of ours was installed there.")
    elif not outcome.refusals:
        say("No coding agent was found. Name one with --agent.")
    if outcome.refusals:
        raise DecisionsError("\n".join(outcome.refusals))
