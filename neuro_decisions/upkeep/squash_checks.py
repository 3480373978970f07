"""What `doctor` says of the forge's squash setting."""

from neuro_decisions.forges.failures import ForgeError, NoForge
from neuro_decisions.forges.finding import open_forge
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.pulls.losses import doubt_about, setting_advice
from neuro_decisions.upkeep.checkup import OFF, OK, WARNING, Checkup

_CHECK = "squash"


def findings(repository: Worktree) -> list[Checkup]:
    """The forge is asked only with a token for it, and is never the repository's problem."""
    try:
        with open_forge(repository, brief=True) as forge:
            if not forge.has_token:
                fix = f"set {forge.token_variables[0]} to learn whether a squash keeps decisions"
                return [Checkup(_CHECK, OFF, f"{forge.name} was not asked", fix)]
            setting = forge.squash_setting()
    except NoForge:
        return []
    except ForgeError as error:
        return [Checkup(_CHECK, OFF, f"not known: {error}")]
    if setting is None:
        return [Checkup(_CHECK, OFF, f"not known: {forge.name} does not show it to this token")]
    if advice := setting_advice(setting):
        detail = f"a squash on {forge.name} loses a pull request's decisions and verdicts"
        return [Checkup(_CHECK, WARNING, detail, advice)]
    if not setting.allowed:
        return [Checkup(_CHECK, OK, "pull requests are not squashed")]
    if setting.keeps_commits:
        return [Checkup(_CHECK, OK, "a squash keeps the commits' messages")]
    detail = "a squash keeps the description, where `pr sync` puts decisions"
    if doubt := doubt_about(setting):
        return [Checkup(_CHECK, WARNING, f"{detail}; but {doubt}")]
    return [Checkup(_CHECK, OK, detail)]
