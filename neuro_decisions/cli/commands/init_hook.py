"""`init-hook`."""

import json

import click

from neuro_decisions.cli.setup_output import git_hooks_json, require_running, say, say_git_hooks


@click.command("init-hook")
@click.argument("path", required=False)
@click.option("--lint", is_flag=True, help="Add a commit-msg hook that checks trailers.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks, and put yours back.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(path: str | None, lint: bool, uninstall: bool, as_json: bool) -> None:
    """Install git hooks that say when a decision goes STALE.

    Scans once, then installs post-commit, post-merge and post-rewrite. Hooks that are already
    there still run, also under husky, lefthook or pre-commit. It is safe to repeat.

    \b
    Example:
      neuro-decisions init-hook .
    """
    from neuro_decisions.git.repository import locate
    from neuro_decisions.githooks import install

    repository = locate(path)
    if uninstall:
        outcome = install.uninstall(repository)
        names = [state.hook for state in outcome.hooks]
        if as_json:
            click.echo(json.dumps({"removed": names, "notes": outcome.notes}, indent=2))
        else:
            say(f"Removed {', '.join(names)}" if names else "No hook of ours was installed.")
            say(*outcome.notes)
        return
    outcome = install.install(repository, lint=lint)
    if as_json:
        click.echo(json.dumps(git_hooks_json(outcome), indent=2))
    else:
        say_git_hooks(outcome)
    require_running(outcome)
