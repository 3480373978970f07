"""How many real edits that undo a decision the gate stops, and how many others.

    python benchmarks/gate.py OWNER/NAME=CLONE... [--set tune] [--cases FILE]

It runs the installed hook in a temporary clone. docs/gate.md has the method and the results.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from recall import LABELS, Clone, print_table


def call(clone, case, text):
    """The hunk as an `Edit`. Like an agent, it quotes more where the hunk alone is ambiguous."""
    edit, above = clone.edit(case), text.split("\n")[: max(case["old_start"] - 1, 0)]
    while above and text.count(edit["old_string"]) > 1:
        line = above.pop()
        edit |= {side: f"{line}\n{edit[side]}" for side in ("old_string", "new_string")}
    return edit


def denied(clone, session, edit):
    """The ids that the denial names."""
    event = {"hook_event_name": "PreToolUse", "session_id": session, "tool_input": edit}
    program = clone.programs / "neuro-decisions-agent-hook"
    reply = json.loads(clone.run(program, "claude", "--gate", feed=json.dumps(event)) or "{}")
    reason = reply.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")
    return set(re.findall(r"\[id (\w+)\]", reason))


def measure(source, cases, programs):
    with tempfile.TemporaryDirectory() as folder:
        clone = Clone(os.path.abspath(source), folder, programs)
        for number, (case, text) in enumerate(clone.before_each(cases, wait=False)):
            named = denied(clone, str(number), call(clone, case, text))
            undone = {one for one, label in case["labels"].items() if label == "undoes"}
            relevant = {one for one, label in case["labels"].items() if label != "noise"}
            if undone:
                yield "undoing edits: stopped", bool(named), 1
                yield "undoing edits: stopped, naming one that is undone", bool(named & undone), 1
            else:
                yield "other edits: stopped", bool(named), 1
                yield "of those, naming a relevant decision", bool(named & relevant), bool(named)
        log = Path(folder, ".git/neuro-decisions/hooks.log")
        if log.exists():  # a fault lets an edit through, and must not pass for a judgement
            print(log.read_text(), file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME=CLONE")
    parser.add_argument("--set", choices=("tune", "test"), default="test")
    parser.add_argument("--cases", type=Path, default=LABELS / "edits.jsonl")
    parser.add_argument("--programs", type=Path, default=Path(sys.executable).parent)
    options = parser.parse_args()
    os.environ["NEURO_DECISIONS_BACKGROUND"] = "0"
    with options.cases.open(encoding="utf-8") as lines:
        cases = [c for c in map(json.loads, lines) if c.get("set", options.set) == options.set]
    sources = dict(given.split("=", 1) for given in options.repositories)
    print_table(
        {
            name: measure(source, [c for c in cases if c["repo"] == name], options.programs)
            for name, source in sources.items()
        }
    )


if __name__ == "__main__":
    main()
