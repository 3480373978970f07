"""What each ordinary run of a hook imports, as Python itself reports it."""

import json
import re
import shutil

from support.repos import FEES, FIXTURES

AGENT, GIT = "neuro-decisions-agent-hook", "neuro-decisions-git-hook"
DECIDED = (
    "Total\n\nDecision: invoiceTotal sums, because the ledger does\nSubjects: `invoiceTotal`\n"
)


def _imports(repo, *command, input=None):
    done = repo.run(*command, input=input, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return set(re.findall(r"(?m)^import time: .*\| +([\w.]+)$", done.stderr))


def hook_imports(billing):
    """By the name of the run. The agent's hooks find the index and the grades current."""
    runs = {}

    def commit(name, message, files):
        billing.cli("scan")
        billing.commit(message, files)
        runs[name] = _imports(billing, GIT, "post-commit")

    def draft(name, message):
        billing.write({".git/MESSAGE": message})
        runs[name] = _imports(billing, GIT, "commit-msg", ".git/MESSAGE")

    def event(name, *flags, **payload):
        for _ in range(2):  # the first fills the cache
            runs[name] = _imports(billing, AGENT, "claude", *flags, input=json.dumps(payload))

    event("prompt about an active decision", prompt="simplify roundFee")
    billing.cli("scan")
    shutil.copy(FIXTURES / "hub/1/followed.json", billing.path / ".git/neuro-decisions")
    billing.git("config", "decisions.follow", "acme/platform")
    event("prompt about a followed decision", prompt="use HttpClient")
    billing.git("config", "--unset", "decisions.follow")
    commit("commit of nothing decided", "Docs", {"README.md": "# Bills\n"})
    commit("commit of a decision", DECIDED, {"src/fees.ts": FEES.replace("sum", "total")})
    commit("commit that rewrites a subject", "Floor", {"src/fees.ts": FEES.replace("d(", "l(")})
    draft("plain message", "Docs\n")
    draft("message with another trailer", "Docs\n\nTicket: 12\n")
    draft("message with a decision", "Docs\n\nDecision: no wiki, because it rots\n")
    event("prompt about nothing", prompt="fix the tests")
    event("prompt about a stale decision", prompt="simplify roundFee")
    event("read of an undecided file", tool_input={"file_path": "README.md"})
    event("read of a decided file", tool_input={"file_path": "src/fees.ts"})
    event("prompt that describes", prompt="why must invoices add up to the cent?")
    event("prompt that names a file", prompt="tidy src/fees.ts")
    edit = {"file_path": "src/fees.ts", "old_string": "* 100", "new_string": "* 1000"}
    event("edit of a decided line", tool_input=edit)
    ahead = {"hook_event_name": "PreToolUse"}
    plain = {"file_path": "new.md", "content": "eval\n"}
    event("gated edit of nothing decided", "--gate", "--teach", tool_input=plain, **ahead)
    turn = {"hook_event_name": "UserPromptSubmit", "session_id": "s"}
    event("gated prompt", "--gate", prompt="fix the tests", **turn)
    log = {"command": "git log --grep commit"}
    event("taught command", "--teach", tool_input=log, **ahead)
    commit("commit of a new page", "Plan", {"PLAN.md": "# Plan\n"})
    commit("commit of a decision on prose", "Plan\n\nDecision: plan first", {"PLAN.md": "Soon\n"})
    commit("commit to decided prose", "Later", {"PLAN.md": "Later\n"})
    billing.commit("Guard\n\nDecision: no eval, as it is unsafe\nForbid: `eval` in *.txt\n")
    event("gated edit under a guard", "--gate", tool_input=plain | {"file_path": "a.txt"}, **ahead)
    event("prompt about a guarded decision", prompt="why no `eval`, as it is unsafe?")
    commit("commit under a guard", "Note", {"a.txt": "safe\n"})
    adr = "---\nsubjects: [roundFee]\n---\n# Round\n\nAs `invoiceTotal` does.\n"
    billing.commit("Record", {"docs/adr/0001-round.md": adr})
    event("read of a file that an ADR names", tool_input={"file_path": "src/fees.ts"})
    return runs
