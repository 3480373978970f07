import click


@click.group("pr")
def command() -> None:
    """Keep decisions through a pull request's squash, or get them back.

    \b
    Example:
      neuro-decisions pr trailers origin/main..
      neuro-decisions pr sync
      neuro-decisions pr recover --commit
    """
