import click

from neuro_decisions.cli.commands import pr_recover, pr_sync, pr_trailers


@click.group("pr")
def command() -> None:
    """Keep decisions through a pull request's squash, or get them back.

    \b
    Example:
      neuro-decisions pr trailers origin/main..
      neuro-decisions pr sync
      neuro-decisions pr recover --commit
    """


command.add_command(pr_trailers.command)
command.add_command(pr_sync.command)
command.add_command(pr_recover.command)
