import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from neuro_decisions.cli.printing.output import in_colour, json_option, print_json
from neuro_decisions.cli.story import SET_UP, STAGE, STORY, Step
from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.text import printable
from neuro_decisions.programs import program_path

_ANSWER = "hookSpecificOutput"


def _environment() -> dict[str, str]:
    """Without the user's signing key, shared hooks or repository, or a process left behind."""
    theirs = ("GIT_", "NEURO_DECISIONS_", "NEURALMIND_", "CLAUDE_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return env | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "NEURO_DECISIONS_BACKGROUND": "0",
        "NEURO_DECISIONS_HOOK_SECONDS": "30",  # a hook that is out of time says nothing
        "PYTHONIOENCODING": "utf-8",
    }


def _run(folder: str, words: Sequence[str], given: str = "") -> str:
    done = subprocess.run(
        ["git" if words[0] == "git" else program_path(words[0]), *words[1:]],
        cwd=folder,
        env=_environment(),
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise DecisionsError(f"`{' '.join(words[:2])}` failed in the demo: {done.stdout.strip()}")
    return done.stdout.rstrip()


def _play(folder: str, step: Step) -> Iterator[tuple[str, str]]:
    """Each command as it would be typed, and what it printed."""
    for name, text in step.files.items():
        Path(folder, name).parent.mkdir(exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")
        _run(folder, (*STAGE, name))
    for words in step.commands:
        typed, output = shlex.join(words), _run(folder, words, step.given)
        if step.given:  # the agent's host takes the text out of this
            typed = f"echo {shlex.quote(step.given)} |\n{typed} | jq -r .{_ANSWER}.{step.field}"
            if not output:
                raise DecisionsError(
                    f"{words[0]} said nothing in the demo; it may have lacked time"
                )
            output = json.loads(output)[_ANSWER][step.field]
        yield typed, output


@contextlib.contextmanager
def _repository(kept: str | None) -> Iterator[str]:
    with contextlib.ExitStack() as cleanup:
        folder = kept or cleanup.enter_context(
            tempfile.TemporaryDirectory(prefix="decisions-demo-")
        )
        os.makedirs(folder, exist_ok=True)
        if os.listdir(folder):
            raise DecisionsError(f"{folder} is not empty; name a new folder for the demo")
        for words in SET_UP:
            _run(folder, words)
        yield folder


def _say(text: str = "", **style: Any) -> None:
    click.echo(click.style(text, **style), color=in_colour())


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@click.option("--no-pause", is_flag=True, help="Do not wait for Enter between steps.")
@json_option
def command(folder: str | None, no_pause: bool, as_json: bool) -> None:
    """Follow one decision through its life, in a throwaway repository.

    Every command shown is really run. The repository is deleted at the end, unless you name a
    new folder to keep it in.

    \b
    Example:
      neuro-decisions demo
      neuro-decisions demo billing-demo --no-pause
    """
    watched = sys.stdin.isatty() and sys.stdout.isatty()
    with _repository(folder) as place:
        if as_json:
            played = [(step.said, list(_play(place, step))) for step in STORY]
            steps = [
                {"text": said, "commands": [{"command": c, "output": o} for c, o in ran]}
                for said, ran in played
            ]
            return print_json({"path": folder and os.path.abspath(folder), "steps": steps})
        for number, step in enumerate(STORY, 1):
            _say(f"{number}/{len(STORY)}  {step.said}\n", bold=True)
            for typed, output in _play(place, step):
                _say("$ " + typed.replace("\n", "\n> "), fg="cyan")
                _say(output and f"{output}\n")
            if not no_pause and number < len(STORY) and watched:
                click.prompt("Press Enter to go on", "", show_default=False, prompt_suffix=" ")
    kept = f"The repository is in {printable(folder)}." if folder else "The repository is deleted."
    _say(f"{kept} To start in one of your own, run: neuro-decisions init", bold=True)
    return None
