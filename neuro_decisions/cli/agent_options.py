"""--gate and --teach, which `install-hooks` takes and `init` offers."""

import sys
from collections.abc import Sequence

import click

from neuro_decisions.agents.hosts import Host
from neuro_decisions.agents.setup.agent_install import Switches, installed_features
from neuro_decisions.agents.setup.features import GATE, TEACH
from neuro_decisions.git.worktree import Worktree

_OFFERS = {
    GATE: "stop an agent's edit, once, when it would undo a decision",
    TEACH: "teach agents to record their own decisions in commits",
}

gate_option = click.option(
    "--gate/--no-gate",
    default=None,
    help="Deny, once, an edit that would undo a decision, and check each turn's changes.",
)
teach_option = click.option(
    "--teach/--no-teach",
    default=None,
    help="Add a skill on writing trailers, and advise on a commit that lacks one. "
    "With --gate, that commit is denied once.",
)


def offer(
    repository: Worktree, hosts: Sequence[Host], given: Switches
) -> tuple[Switches, list[str]]:
    """Asks about each that no flag settled and some agent lacks. Off a terminal, it has hints."""
    switches, hints = dict(given), []
    had = [installed_features(repository, h) | installed_features(None, h) for h in hosts]
    for name, gain in _OFFERS.items():
        if given[name] is not None or all(name in features for features in had):
            continue
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            hints.append(f"To {gain}: `neuro-decisions init --{name}`.")
        elif click.confirm(f"{gain.capitalize()}?", default=False, err=True):
            switches[name] = True
    return switches, hints
