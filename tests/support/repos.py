"""A repository to tell stories in."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
SCRIPTS = Path(sys.executable).parent
CLOCK = itertools.count(1_772_355_600, 60)


FEES = """\
export function roundFee(amount) {
  return Math.round(amount * 100) / 100;
}

export function invoiceTotal(lines) {
  return lines.map(roundFee).reduce((sum, fee) => sum + fee, 0);
}
"""


RATIONALE = (
    "roundFee runs on each line, not on the total — invoices must add up "
    "to the cent; the ledger does the same."
)


STORY = """\
billing: round fees line by line

Decision: roundFee runs on each line, not on the total — invoices must add up
          to the cent; the ledger does the same.
Subjects: `roundFee`, `invoiceTotal`
"""


class Repo:
    """A real repository, driven through real commands."""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "-q", *options)
        return repo

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path)

    def run(self, *command, check=True, input=None, env=None, cwd="."):
        """Runs any program here. The clock moves on a minute for each."""
        now = f"{next(CLOCK)} +0100"
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            env={**os.environ, "GIT_AUTHOR_DATE": now, "GIT_COMMITTER_DATE": now, **(env or {})},
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).stdout.strip()

    def cli(self, *arguments, **options):
        return self.run(shutil.which("neuro-decisions"), *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options).stdout)

    def write(self, files):
        """Writes text or bytes to each path; None deletes it."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message, files=None, **options):
        """Commits the whole working tree, and returns the hash."""
        self.write(files or {})
        self.git("add", "-A")
        self.git(
            "commit", "-q", "--allow-empty", "--cleanup=verbatim", "-F-", input=message, **options
        )
        return self.git("rev-parse", "HEAD")

    def decisions(self):
        return self.json("query", "--status", "ALL")

    def only(self):
        """The one decision that there is."""
        (decision,) = self.decisions()
        return decision

    def statuses(self):
        return {decision["rationale"]: decision["status"] for decision in self.decisions()}
