"""A real agent, in an environment of its own, before a mock model."""

import json
import os
import shutil
import subprocess

import pytest

FEE_RULE = "the ledger does the same"


MAIL_RULE = "a cron job"


GEMINI = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
    "model": {"name": "gemini-2.5-flash", "compressionThreshold": 0.1},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}

CODEX = """
model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1" }}
projects."{root}".trust_level = "trusted"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
"""

# A title spares the request for one, and version 2 would leave a server running.
OPENCODE = {
    "opencode": ("opencode", "run", "--title=test"),
    "opencode2": ("opencode2", "run", "--title=test", "--standalone"),
}

QUIET_POWERSHELL = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def needs(program):
    """Opt-in: a developer's own copy is not started merely because it is on PATH."""
    folder = os.environ.get("REAL_HOSTS", "")
    found = shutil.which(program, path=folder) if folder else None
    return pytest.mark.skipif(not found, reason=f"needs {program} in the folder $REAL_HOSTS")


class Stage:
    def __init__(self, repo, home, model):
        self.repo, self.home, self.model = repo, home, model
        self.env = {
            "HOME": str(home),
            "PATH": f"{os.environ['REAL_HOSTS']}{os.pathsep}{os.environ['PATH']}",
            "NEURO_DECISIONS_BACKGROUND": "0",
            "HTTP_PROXY": model.url,
            "HTTPS_PROXY": model.url,
            "NO_PROXY": "127.0.0.1",
        }

    def set_up_claude(self):
        self.env |= {
            "ANTHROPIC_API_KEY": "mock",
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def set_up_gemini(self):
        self.configure(".gemini/settings.json", json.dumps(GEMINI))
        self.env |= {
            "GEMINI_API_KEY": "mock",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "METADATA_SERVER_DETECTION": "none",
        }

    def set_up_codex(self):
        self.configure(".codex/config.toml", CODEX.format(url=self.model.url, root=self.repo.path))

    def trust_codex_hooks(self):
        """What /hooks does: records the hash that Codex itself gives for each hook."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        client = {"clientInfo": {"name": "tests", "version": "1"}}
        with subprocess.Popen(
            ["codex", "app-server"], cwd=self.repo.path, env=self.env, text=True, **pipes
        ) as server:
            for message in (
                {"id": 1, "method": "initialize", "params": client},
                {"method": "initialized"},
                {"id": 2, "method": "hooks/list", "params": {}},
            ):
                print(json.dumps(message), file=server.stdin, flush=True)
            listed = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        with (self.home / ".codex/config.toml").open("a") as config:
            for hook in listed["result"]["data"][0]["hooks"]:
                config.write(
                    f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
                )

    def set_up_copilot(self):
        self.configure(
            ".copilot/config.json", json.dumps({"trustedFolders": [str(self.repo.path)]})
        )
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "mock",
            "COPILOT_PROVIDER_BASE_URL": self.model.url,
        }

    def set_up_opencode(self):
        config = {
            "autoupdate": False,
            "share": "disabled",
            "enabled_providers": ["anthropic"],
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1"}}},
        }
        self.configure(".config/opencode/opencode.json", json.dumps(config))
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "FREE_MODELS")
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        # Version 1 would fetch its plugins' types.
        self.env |= {"ANTHROPIC_API_KEY": "mock", "npm_config_offline": "true"}

    def configure(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def output(self, *command):
        options = {"cwd": self.repo.path, "env": self.env, "timeout": 120}
        done = subprocess.run(command, input="", capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def run(self, *command, script=()):
        """How often each request to the model held the one rationale, and the other."""
        self.model.script, self.model.requests = list(script), []
        self.output(*command)
        return [(body.count(FEE_RULE), body.count(MAIL_RULE)) for body in self.model.requests]
