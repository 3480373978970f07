import click

from neuro_decisions.cli.printing import setup_lines
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.printing.setup_lines import say
from neuro_decisions.cli.repository import located
from neuro_decisions.githooks.setup import hook_install


@click.command("init-hook")
@click.argument("path", required=False)
@click.option("--lint", is_flag=True, help="Add a commit-msg hook that checks trailers.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks, and put yours back.")
@json_option
def command(path: str | None, lint: bool, uninstall: bool, as_json: bool) -> None:
    """Install git hooks that say when a decision goes STALE.

    Scans once, then installs post-commit, post-merge and post-rewrite. Hooks that are already
    there still run, also under husky, lefthook or pre-commit. It is safe to repeat.

    \b
    Example:
      neuro-decisions init-hook .
    """
    repository = located(path)
    if uninstall:
        outcome = hook_install.uninstall(repository)
        names = [state.hook for state in outcome.hooks]
        if as_json:
            print_json({"removed": names, "notes": outcome.notes})
        else:
            say(f"Removed {', '.join(names)}" if names else "No hook of ours was installed.")
            say(*outcome.notes)
        return
    hook_install.require_work_tree(repository)
    total = setup_lines.scan_once(path)
    outcome = hook_install.install(repository, lint=lint)
    if as_json:
        print_json({"total": total} | setup_lines.git_hooks_json(outcome))
    else:
        setup_lines.say_total(total)
        setup_lines.say_git_hooks(outcome)
    setup_lines.require_running(outcome)
