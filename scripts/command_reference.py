"""Prints docs/commands.md from the commands' own help."""

import click

from neuro_decisions.cli import GROUPS, program

OPENING = """\
# Commands

Generated from `--help`. `git decisions` runs the same program.

Exit 0 means done, an empty answer included; 1, refused or a check failed; 2, wrong usage. With
`--json`, stdout holds one JSON value and nothing else.
"""


def section(name, command, parent):
    context = click.Context(command, parent, name, terminal_width=96)
    title = context.command_path.removeprefix("neuro-decisions ")
    text = f"### {title}\n\n```text\n{command.get_help(context)}\n```\n"
    inner = command.list_commands(context) if isinstance(command, click.Group) else []
    return [text, *(s for n in inner for s in section(n, command.get_command(context, n), context))]


def reference():
    root = click.Context(program, info_name="neuro-decisions", **program.context_settings)
    parts = [OPENING]
    for title, names in GROUPS.items():
        parts.append(f"## {title}\n")
        parts += [s for name in names for s in section(name, program.get_command(root, name), root)]
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
