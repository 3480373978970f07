"""The coding agents that we know: where each keeps its settings, and what it calls its events."""

import os

from neuro_decisions.model.tuples import NamedTuple

PROGRAM = "neuro-decisions-agent-hook"
TIMEOUT = 15  # seconds that a host is told to wait for a hook
_SWITCHES = ("NEURO_DECISIONS_INJECT", "NEURALMIND_PROVENANCE_INJECT")


def silencer() -> str | None:
    """The environment variable that turns the agent hooks off, if one does."""
    off = ("0", "false", "no", "off")
    return next((n for n in _SWITCHES if os.environ.get(n, "").strip().lower() in off), None)


class Host(NamedTuple):
    name: str
    title: str
    home: str  # its folder of user settings, under the home folder
    home_variable: str | None  # the environment variable that moves that folder
    project_hooks: str  # under the repository's root
    user_hooks: str  # under its own folder
    events: tuple[tuple[str, str | None], ...]  # prompt, file, compaction; each with its matcher
    next_step: str | None = None

    @property
    def user_folder(self) -> str:
        moved = os.environ.get(self.home_variable or "")
        if moved and self.home_variable in ("GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
            return os.path.join(moved, os.path.basename(self.home))
        return moved or os.path.join(os.path.expanduser("~"), self.home)

    def hooks_file(self, root: str | None) -> str:
        """The file that holds its hooks for the repository at `root`, or for the user."""
        if root is None:
            return os.path.join(self.user_folder, self.user_hooks)
        return os.path.join(root, self.project_hooks)

    def is_hooked(self, root: str | None) -> bool:
        """Whether that file names us, parsable or not."""
        path = self.hooks_file(root)
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return PROGRAM.encode() in file.read(1 << 20)


_HOSTS = (
    Host(
        "claude",
        "Claude Code",
        ".claude",
        "CLAUDE_CONFIG_DIR",
        ".claude/settings.local.json",
        "settings.json",
        (
            ("UserPromptSubmit", None),
            ("PreToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
            ("PreCompact", None),
        ),
    ),
    Host(
        "codex",
        "Codex CLI",
        ".codex",
        "CODEX_HOME",
        ".codex/hooks.json",
        "hooks.json",
        # Codex has no tool for reading: it runs `sed` or `cat`.
        (("UserPromptSubmit", None), ("PreToolUse", "apply_patch|Bash"), ("PreCompact", None)),
        "Codex skips new hooks until you trust them: type /hooks in Codex.",
    ),
    Host(
        "gemini",
        "Gemini CLI",
        ".gemini",
        "GEMINI_CLI_HOME",
        ".gemini/settings.json",
        "settings.json",
        (
            ("BeforeAgent", None),
            ("AfterTool", "read_file|write_file|replace"),
            # Its "auto" fires before every request, whether or not anything is then compressed.
            ("PreCompress", "manual"),
        ),
    ),
    Host(
        "cursor",
        "Cursor",
        ".cursor",
        None,
        ".cursor/hooks.json",
        "hooks.json",
        (("beforeSubmitPrompt", None), ("postToolUse", "Read|Write"), ("preCompact", None)),
    ),
    Host(
        "copilot",
        "Copilot CLI",
        ".copilot",
        "COPILOT_HOME",
        ".github/hooks/neuro-decisions.json",
        "hooks/neuro-decisions.json",
        (
            ("userPromptTransformed", None),
            ("postToolUse", "view|edit|create|apply_patch|str_replace_editor"),
            ("preCompact", None),
        ),
        "Copilot runs a repository's hooks once you have trusted its folder.",
    ),
    Host(
        "opencode",
        "OpenCode",
        ".config/opencode",
        "XDG_CONFIG_HOME",
        ".opencode/plugins/neuro-decisions.js",
        "plugins/neuro-decisions.js",
        # It has no command hooks. Our plugin gives its events Claude Code's names.
        (
            ("UserPromptSubmit", None),
            ("PostToolUse", "read|edit|multiedit|write|apply_patch|patch"),
            ("PreCompact", None),
        ),
    ),
)
HOSTS = {host.name: host for host in _HOSTS}
