"""Fetching the embedding model, which only someone at a terminal ever starts."""

import sys

import click

from neuro_decisions.cli.printing.output import warn
from neuro_decisions.errors import DecisionsError, no_onnxruntime_here
from neuro_decisions.model.text import printable
from neuro_decisions.search.semantic import model_files, model_home

_SIZED = f"{model_home.NAME} ({model_files.MEGABYTES} MB)"
_GAIN = "With a small local model, questions and prompts find more of their decisions."


def provide_model() -> None:
    model_files.require_extra()
    if model_home.missing():
        click.echo(f"Downloading {_SIZED}, once, to {printable(model_home.folder())}", err=True)
        model_files.download()


def offer_model() -> None:
    """Asks on a terminal, and elsewhere says how. A download that fails costs nothing else."""
    if not model_home.has_extra():
        cause = no_onnxruntime_here()
        advice = (
            f"But {cause}" if cause else "Install the `semantic` extra, then run `init --model`."
        )
        click.echo(f"{_GAIN} {advice}", err=True)
    elif not model_home.missing():
        return
    elif not (sys.stdin.isatty() and sys.stderr.isatty()):
        click.echo(f"{_GAIN} `neuro-decisions init --model` downloads it.", err=True)
    elif click.confirm(f"{_GAIN} Download {_SIZED}?", default=False, err=True):
        try:
            provide_model()
        except DecisionsError as error:
            warn(str(error))
