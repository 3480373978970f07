"""Replays a history, and asks of each rewritten decision whether an agent would have been told.

    python benchmarks/recall.py REPOSITORY [REVISION] [--every N]

docs/recall-benchmark.md has the method and the results.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from rewrites import git, hunks_of, text

from neuro_decisions.agents.briefing import compose
from neuro_decisions.agents.protocol import read_event
from neuro_decisions.git.worktree import locate
from neuro_decisions.index import defined_names
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.records import all_ids, stated_by


def edit(hunk):
    return {"file_path": hunk.path, "old_string": hunk.side("-"), "new_string": hunk.side("+")}


def patch(hunks):
    lines = ["*** Begin Patch"]
    for path, own in by_file(hunks).items():
        lines += [f"*** Update File: {path}", *(x for hunk in own for x in ("@@", *hunk.lines))]
    return {"command": "\n".join([*lines, "*** End Patch"])}


def by_file(hunks):
    files = defaultdict(list)
    for hunk in hunks:
        files[hunk.path].append(hunk)
    return files


def conversations(hunks):
    """Each way to make a commit's changes: its name, the tool calls, and the hunks they make."""
    for hunk in hunks:
        yield "one edit", [edit(hunk)], [hunk]
    for path, own in by_file(hunks).items():
        yield "read, then each edit", [{"file_path": path}, *map(edit, own)], own
        yield "one patch for a file", [patch(own)], own
        yield "read alone", [{"file_path": path}], own
    yield "one patch for a commit", [patch(hunks)], hunks


class Tally:
    def __init__(self):
        self.rewritten = self.told = self.newest = self.possible = 0
        self.sizes = []

    def row(self, name):
        shares = (f"{n / self.rewritten:.1%}" for n in (self.told, self.newest, self.possible))
        sizes = (f"{size:,.0f}" for size in (statistics.mean(self.sizes), max(self.sizes)))
        return f"| {' | '.join((name, f'{self.rewritten:,}', *shares, *sizes))} |"


def newest(ws, paths, told):
    """The baseline: the files' newest decisions in force, whatever is done to the files."""
    hits = sorted(path_signals(ws, paths)[0], key=lambda hit: (-hit.level, hit.decision))
    ids = list(dict.fromkeys(hit.decision for hit in hits))
    holding = in_force(ws, ids) - told
    return [one for one in ids if one in holding][: ws.settings.max_decisions]


def play(ws, calls, rewritten, tally):
    told, baseline = {}, set()
    for call in calls:
        event = read_event("claude", {"tool_input": call})
        briefing = compose(ws, event, told)
        told |= {decision.id: decision.status for decision in briefing.decisions}
        baseline.update(newest(ws, [touch.path for touch in event.touches], baseline))
        tally.sizes.append(len(briefing.text))
    tally.rewritten += len(rewritten)
    tally.told += len(rewritten & told.keys())
    tally.newest += len(rewritten & baseline)
    tally.possible += min(len(rewritten), len(calls) * ws.settings.max_decisions)


def carried(ws, commits):
    return in_force(ws, stated_by(ws.index, set(commits)))


def replay(clone, commit, carriers, tallies):
    """Stands just before the commit, so that nothing later is known. True if it counted."""
    hunks = hunks_of(clone, commit)
    if not any(carriers.intersection(hunk.authors) for hunk in hunks):
        return False
    git(clone, "update-ref", "--no-deref", "HEAD", f"{commit}^")
    files = [Path(clone, path) for path in by_file(hunks)]
    for file, path in zip(files, by_file(hunks), strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(git(clone, "cat-file", "blob", f"HEAD:{path}"))
    counted = False
    with open_workspace(locate(clone)) as ws:
        defined_names.parse(ws, defined_names.unparsed(ws.index))
    with open_workspace(locate(clone)) as ws:
        for name, calls, made in conversations(hunks):
            if rewritten := carried(ws, (author for hunk in made for author in hunk.authors)):
                play(ws, calls, rewritten, tallies[name])
                counted = True
    for file in files:
        file.unlink()
    return counted


def measure(repository, revision, every):
    tallies = defaultdict(Tally)
    with tempfile.TemporaryDirectory() as clone:
        tip = text(repository, "rev-parse", "--verify", f"{revision}^{{commit}}").strip()
        if not tip:
            sys.exit(f"{repository} has no commit {revision}")
        git(os.curdir, "clone", "--shared", "--no-checkout", repository, clone)
        git(clone, "update-ref", "--no-deref", "HEAD", tip)
        with open_workspace(locate(clone)) as ws:
            carriers = {owner for (owner,) in ws.index.execute("SELECT owner FROM records")}
            total = len(all_ids(ws.index))
        order = text(clone, "rev-list", "--topo-order", "--reverse", "--parents", tip).splitlines()
        commits = [line.split() for line in order]
        first = next((n for n, (commit, *_) in enumerate(commits) if commit in carriers), None)
        later = [] if first is None else [c[0] for c in commits[first + 1 :] if len(c) == 2]
        counted = sum(replay(clone, commit, carriers, tallies) for commit in later[::every])
    return (
        f"{total:,} decisions; {counted:,} of {len(later[::every]):,} commits rewrite one",
        tallies,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository")
    parser.add_argument("revision", nargs="?", default="HEAD")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth commit")
    options = parser.parse_args()
    os.environ["NEURO_DECISIONS_BACKGROUND"] = "0"
    summary, tallies = measure(options.repository, options.revision, options.every)
    print(f"{summary}\n")
    print("| The agent makes | Rewritten | Told | Newest first | Ceiling | Mean size | Largest |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, tally in tallies.items():
        print(tally.row(name))


if __name__ == "__main__":
    main()
