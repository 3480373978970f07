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

    def configure(self, name, text):
        (self.home / name).parent.mkdir(exist_ok=True)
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
