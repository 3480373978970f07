import json
from datetime import datetime

import click

from neuro_decisions.cli.interrupts import until_interrupted
from neuro_decisions.cli.printing.output import in_colour, warn
from neuro_decisions.cli.printing.watch_lines import lines
from neuro_decisions.cli.repository import SHALLOW, opened
from neuro_decisions.model.progress import silent
from neuro_decisions.watch.follower import Follower
from neuro_decisions.watch.news import news


@click.command("watch")
@click.option("--poll", is_flag=True, help="Look every second, for a mount that sends no events.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines: one event a line.")
def command(poll: bool, as_json: bool) -> None:
    """Warn as soon as an edit drifts a decision, before the commit.

    Runs until Ctrl-C. It also keeps the index in step with HEAD, however that moves, and says
    which decisions came, went or changed status.

    \b
    Example:
      neuro-decisions watch
    """
    with until_interrupted():
        with opened() as facade:  # any other warning comes as an event
            repo, shallow = facade._replace(on_open=silent).ask(lambda ws: (ws.repo, ws.shallow))
        if shallow:
            warn(SHALLOW)
        with Follower(repo, poll=poll) as follower:
            latest = None
            for view in follower.views():
                events, latest = news(latest, view), view
                now = datetime.now().astimezone()
                if as_json:
                    when = {"time": now.isoformat(timespec="seconds")}
                    for event in events:
                        click.echo(json.dumps(event.to_json() | when).replace("\x7f", "\\u007f"))
                    continue
                for line in lines([e for e in events if e.name != "warning"], f"{now:%H:%M:%S}"):
                    click.echo(line, color=in_colour())
                for event in events:
                    if event.name == "warning":
                        warn(str(event.fields["message"]))
