import click

from neuro_decisions.cli.commands import hub_client, hub_server


@click.group("hub")
def command() -> None:
    """Run a hub for many repositories, publish to it, or pull from it.

    serve, token and rebuild run where the hub does, and need the `hub` extra. The others read
    NEURO_DECISIONS_HUB and NEURO_DECISIONS_HUB_TOKEN, as does --hub on query, why, show, impact
    and conflicts.

    \b
    Example:
      neuro-decisions hub serve
      neuro-decisions hub token ci --publish 'acme/*'
      neuro-decisions hub publish
    """


command.add_command(hub_server.serve)
command.add_command(hub_server.token)
command.add_command(hub_server.rebuild)
command.add_command(hub_client.publish)
command.add_command(hub_client.pull)
command.add_command(hub_client.remove)
