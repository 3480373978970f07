import importlib.util
import json
from collections.abc import Callable
from pathlib import Path

import click

from neuro_decisions.cli.interrupts import until_interrupted
from neuro_decisions.cli.model_download import provide_model
from neuro_decisions.cli.options import count_option
from neuro_decisions.cli.printing.output import json_option, print_either, warn
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.errors import DecisionsError, MissingExtra
from neuro_decisions.hub.grants import EVERY, Grant, pattern
from neuro_decisions.model.text import counted

USUAL_PORT = 7343
_SECONDS_TO_TIDY = 9
_LIBRARIES = ("alembic", "flask_openapi3", "limits", "prometheus_client", "qdrant_edge", "psycopg")


def _kept_in(command: Callable[..., None]) -> Callable[..., None]:
    data = click.option(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        envvar="NEURO_DECISIONS_HUB_DATA",
        metavar="DIR",
        help="For SQLite and Qdrant Edge. [default: ~/.local/share/neuro-decisions/hub]",
    )
    database = click.option(
        "--database",
        envvar="NEURO_DECISIONS_HUB_DATABASE",
        metavar="URL",
        help="postgresql://USER@HOST/NAME, in place of SQLite.",
    )
    return data(database(command))


_qdrant_option = click.option(
    "--qdrant",
    envvar="NEURO_DECISIONS_HUB_QDRANT",
    metavar="URL",
    help="A Qdrant server, in place of Qdrant Edge.",
)


def _require_extra() -> None:
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise MissingExtra("hub")


def _fetch_model() -> None:
    try:
        provide_model()
    except (DecisionsError, OSError) as error:
        warn(f"searches are answered by keyword: {' '.join(str(error).splitlines())}")


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=USUAL_PORT,
    show_default=True,
    metavar="N",
    help="0 for any.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@_kept_in
@_qdrant_option
@count_option("--rate", 1200, "The requests that one token may make in a minute.", least=1)
@json_option
def serve(
    port: int,
    host: str,
    data: Path | None,
    database: str | None,
    qdrant: str | None,
    rate: int,
    as_json: bool,
) -> None:
    """Run a hub, until Ctrl-C or SIGTERM.

    It makes or migrates its tables as it starts, and downloads the 24 MB search model if that is
    missing. It speaks plain HTTP, so beyond loopback put it behind a proxy that adds TLS.

    \b
    Example:
      neuro-decisions hub serve
      neuro-decisions hub serve --database postgresql://hub@db/hub --qdrant http://qdrant:6333
    """
    _require_extra()
    with until_interrupted(_SECONDS_TO_TIDY):
        from neuro_decisions.dashboard.server import listen
        from neuro_decisions.hub import serving
        from neuro_decisions.hub.service import Premises

        with listen(port, or_any=False, host=host) as listening:
            url = f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}"
            said = json.dumps({"url": url}) if as_json else f"Serving {url} until Ctrl-C."
            premises = Premises(data, database, qdrant)
            serving.serve(premises, listening, rate, _fetch_model, lambda: click.echo(said))


def _listed(grant: Grant) -> str:
    powers = (("reads", grant.read), ("publishes", grant.publish))
    said = "; ".join(f"{verb} {', '.join(names)}" for verb, names in powers if names)
    return f"{grant.name}  {grant.created[:10]}  {said}"


@click.command("token")
@click.argument("name", required=False)
@click.option("--read", is_flag=True, help="It may read all. [default, unless it may publish]")
@click.option("--only", multiple=True, metavar="REPO", help="It may read just this; repeatable.")
@click.option("--publish", multiple=True, metavar="REPO", help="It may publish this; repeatable.")
@click.option("--list", "listing", is_flag=True, help="List the tokens, and what each may do.")
@click.option("--revoke", is_flag=True, help="End the token NAME, and the sign-ins made with it.")
@_kept_in
@json_option
def token(
    name: str | None,
    read: bool,
    only: tuple[str, ...],
    publish: tuple[str, ...],
    listing: bool,
    revoke: bool,
    data: Path | None,
    database: str | None,
    as_json: bool,
) -> None:
    """Print a new token, or list or revoke them.

    Only its hash is kept, so it is shown this once. REPO may be a pattern such as 'acme/*'.

    \b
    Example:
      neuro-decisions hub token mei --read
      neuro-decisions hub token billing-ci --publish acme/billing --only acme/platform
      neuro-decisions hub token mei --revoke
    """
    if listing == bool(name) or listing + revoke + bool(read or only or publish) > 1:
        raise click.UsageError("Give NAME with what it may do, or NAME --revoke, or just --list.")
    _require_extra()
    from neuro_decisions.hub.database import tokens
    from neuro_decisions.hub.service import Premises, open_database

    readable = tuple(map(pattern, only)) or ((EVERY,) if read or not publish else ())
    grant = Grant(name or "", readable, tuple(map(pattern, publish)))
    value: object
    with open_database(Premises(data, database)) as opened, opened.writing() as db:
        if listing:
            found = tokens.issued(db)
            value = [{k: v for k, v in one._asdict().items() if k != "hashed"} for one in found]
            text = "\n".join(map(_listed, found)) or "No tokens."
        elif revoke:
            tokens.revoke(db, grant.name)
            value, text = {"revoked": grant.name}, f"Revoked {grant.name}."
        else:
            text = tokens.issue(db, grant)
            value = {"name": grant.name, "token": text}
    print_either(as_json, value, text)


@click.command("rebuild")
@_kept_in
@_qdrant_option
@json_option
def rebuild(data: Path | None, database: str | None, qdrant: str | None, as_json: bool) -> None:
    """Make the search index afresh from the database.

    The hub may go on running. Until it is done, searches lean on keywords, and say so.

    \b
    Example:
      neuro-decisions hub rebuild
    """
    _require_extra()
    from neuro_decisions.hub import rebuilding
    from neuro_decisions.hub.service import Premises

    provide_model()
    with Bar() as bar:
        total, done = rebuilding.rebuild(Premises(data, database, qdrant), bar)
    verb = "Indexed" if done else "The hub that is running on this folder now indexes"
    print_either(as_json, {"total": total, "done": done}, f"{verb} {counted(total, 'decision')}.")
