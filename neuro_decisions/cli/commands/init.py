import click

from neuro_decisions.agents.setup import agent_install as agents
from neuro_decisions.agents.setup.agent_install import Switches
from neuro_decisions.agents.setup.features import GATE, TEACH
from neuro_decisions.cli.agent_options import gate_option, offer, teach_option
from neuro_decisions.cli.model_download import offer_model, provide_model
from neuro_decisions.cli.printing import setup_lines
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import located
from neuro_decisions.errors import DecisionsError
from neuro_decisions.githooks.setup import hook_install as githooks
from neuro_decisions.index.later import start_worker
from neuro_decisions.search.semantic import model_home


@click.command("init")
@click.option("--lint", is_flag=True, help="Add a commit-msg hook that checks trailers.")
@click.option("--mcp", is_flag=True, help="Register the MCP server with the agents too.")
@gate_option
@teach_option
@click.option(
    "--model/--no-model",
    default=None,
    help="Download the 24 MB model that finds decisions by meaning. By default, it asks.",
)
@json_option
def command(
    lint: bool, mcp: bool, gate: bool | None, teach: bool | None, model: bool | None, as_json: bool
) -> None:
    """Set up the git hooks and every coding agent found.

    The same as `init-hook` and then `install-hooks --agent all`; each of those has an
    --uninstall. It is safe to repeat. On a terminal it asks about --gate and --teach; elsewhere
    they stay as they were, which is off at first.

    \b
    Example:
      neuro-decisions init
    """
    repository = located()
    githooks.require_work_tree(repository)
    total = setup_lines.scan_once(None)
    found = agents.found_hosts(repository.root)
    switches: Switches = {GATE: gate, TEACH: teach}
    switches, hints = (switches, []) if as_json else offer(repository, found, switches)
    hooks, refusals = githooks.HookSetup([], []), []
    # Neither half needs the other, so one that is refused does not cost the user both.
    try:
        hooks = githooks.install(repository, lint=lint)
    except DecisionsError as error:
        refusals.append(str(error))
    hosts = agents.install(repository, [], found, mcp=mcp, switches=switches)

    if as_json:
        halves = setup_lines.git_hooks_json(hooks) | setup_lines.agents_json(hosts)
        print_json({"total": total} | halves | {"notes": hooks.notes + hosts.notes})
    else:
        setup_lines.say_total(total)
        setup_lines.say_git_hooks(hooks)
        setup_lines.say_agents(hosts)
        setup_lines.say(*hints)
        if not found:
            setup_lines.say("No coding agent was found; `install-hooks --agent NAME` sets one up.")
    if model:
        try:
            provide_model()
        except DecisionsError as error:
            refusals.append(str(error))
    elif model is None and not as_json:
        offer_model()
    if not model_home.missing():
        start_worker(repository)  # which makes the vectors
    setup_lines.require_running(hooks, *refusals, *hosts.refusals)
