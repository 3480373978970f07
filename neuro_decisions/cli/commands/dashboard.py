import importlib.util
import json
import os
import sys
import threading
import webbrowser
from pathlib import Path

import click

from neuro_decisions.cli.interrupts import until_interrupted
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.errors import MissingExtra
from neuro_decisions.model.text import counted, printable

USUAL_PORT = 7342
_SECONDS_TO_TIDY = 9  # lets a verdict that is under way finish


def _export(folder: Path, as_json: bool) -> None:
    from neuro_decisions.dashboard.export import export

    with opened() as facade:
        total = facade.ask(export, folder)
    if as_json:
        print_json({"path": str(folder.absolute()), "total": total})
    else:
        first = printable(str(folder / "index.html"))
        print_text(f"Exported {counted(total, 'decision')}. Open {first}")


def _has_a_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, displays))


def _serve(port: int | None, browse: bool, poll: bool, as_json: bool) -> None:
    from neuro_decisions.dashboard.live import Live
    from neuro_decisions.dashboard.server import listen, serve

    def announce(url: str) -> None:
        click.echo(json.dumps({"url": url}) if as_json else f"Serving {url} until Ctrl-C.")
        if browse:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    wanted = USUAL_PORT if port is None else port
    with until_interrupted(_SECONDS_TO_TIDY), listen(wanted, or_any=port is None) as listening:
        with opened() as facade:
            live = facade.ask(Live, poll=poll)
        serve(live, listening, announce)


@click.command("dashboard")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port on 127.0.0.1; 0 for any. [default: {USUAL_PORT}, or any if that is taken]",
)
@click.option(
    "--open/--no-open",
    "browse",
    default=None,
    help="Open it in a browser. [default: from a terminal on a desktop]",
)
@click.option("--poll", is_flag=True, help="Look every second, for a mount that sends no events.")
@click.option(
    "--export",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write a read-only static site to a new or empty folder, and serve nothing.",
)
@json_option
def command(
    port: int | None, browse: bool | None, poll: bool, folder: Path | None, as_json: bool
) -> None:
    """Browse, search and review the decisions in a web page.

    It is served to this machine alone, and follows the repository as it changes.

    \b
    Example:
      neuro-decisions dashboard
      neuro-decisions dashboard --export site
    """
    if folder is not None and (port is not None or browse or poll):
        raise click.UsageError("--export serves nothing, so it takes no --port, --open or --poll.")
    if not all(map(importlib.util.find_spec, ("flask", "waitress"))):
        raise MissingExtra("dashboard")
    if folder is not None:
        return _export(folder, as_json)
    if browse is None:
        browse = sys.stdout.isatty() and not as_json and _has_a_screen()
    return _serve(port, browse, poll, as_json)
