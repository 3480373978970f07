import os
from pathlib import Path

import click

_SHELLS = ("bash", "zsh", "fish")


@click.command("completion")
@click.argument("shell", type=click.Choice(_SHELLS), required=False)
def command(shell: str | None) -> None:
    """Print the script that completes commands, ids and subjects.

    With no shell named, it is for the one in $SHELL. Put one of these lines in ~/.bashrc,
    ~/.zshrc or ~/.config/fish/config.fish.

    \b
    Example:
      eval "$(neuro-decisions completion bash)"
      eval "$(neuro-decisions completion zsh)"
      neuro-decisions completion fish | source
    """
    shell = shell or os.path.basename(os.environ.get("SHELL", ""))
    if shell not in _SHELLS:
        raise click.UsageError("Name the shell: bash, zsh or fish.")
    script = Path(__file__).parents[1] / "completion" / "shells" / f"completion.{shell}"
    click.echo(script.read_text(encoding="utf-8"), nl=False)
