"""However history moves, an index that followed it equals one built from nothing."""

import contextlib
import random
import shutil
from collections import Counter

import pytest

from neuro_decisions import Repository
from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.model.identity import decision_id
from neuro_decisions.recall.prompt import recall
from neuro_decisions.review.problems import problems
from neuro_decisions.review.totals import totals
from neuro_decisions.status import lookup
from support.repos import Repo

FILES = [f"src/f{n}.py" for n in range(5)]
RATIONALES = [f"choice {n}" for n in range(7)]
BRANCHES = ["main", "one", "two"]


class Player:
    def __init__(self, repo, seed):
        self.repo, self.chance = repo, random.Random(seed)
        self.pick = self.chance.choice

    def attempt(self, *command):
        if self.repo.run("git", *command, check=False).returncode:
            for operation in ("rebase", "merge"):
                self.repo.run("git", operation, "--abort", check=False)
            self.repo.git("reset", "-q", "--hard")

    def some_commit(self, *where):
        return self.pick(self.repo.git("rev-list", "-8", *where).split())

    def message(self):
        named = decision_id(self.pick(RATIONALES))
        decided = f"Decision: {self.pick(RATIONALES)}\nSubjects: step_{self.chance.randrange(5)}"
        trailers = [
            *("", "", decided, decided, decided, f"{decided}\nSupersedes: {named}"),
            *(f"Invalidates: {named} no", f"Reaffirms: {named[:6]}", "Constraint: lore"),
        ]
        return f"change {self.chance.randrange(30)}\n\n{self.pick(trailers)}\n"

    def edit(self):
        number = self.chance.randrange(5)
        body = "".join(f"    line_{number}_{n} = {n}\n" for n in range(6))
        source = f"def step_{number}():\n{body}    return {self.chance.randrange(3)}\n"
        return {FILES[number]: source}

    def commit(self):
        self.repo.commit(self.message(), self.edit() if self.chance.random() < 0.9 else {})

    def move(self):
        if present := self.repo.git("ls-files").split():
            if self.chance.random() < 0.7:
                self.attempt("mv", self.pick(present), self.pick([*FILES, "g1.py", "g2.py"]))
            else:
                self.attempt("rm", "-q", self.pick(present))
            self.repo.commit(self.message())

    def amend(self):
        self.repo.write(self.edit())
        self.repo.git("add", "-A")
        self.attempt("commit", "--amend", *self.pick([["--no-edit"], ["-m", self.message()]]))

    def switch(self):
        self.attempt("switch", self.pick(BRANCHES))

    def merge(self):
        self.attempt(
            "merge", "--no-edit", "-Xtheirs", self.pick(["--ff", "--no-ff"]), self.pick(BRANCHES)
        )

    def squash(self):
        self.attempt("merge", "--squash", "-Xtheirs", self.pick(BRANCHES))
        self.attempt("commit", "--no-edit")

    def rebase(self):
        self.attempt("rebase", "-Xtheirs", self.pick(BRANCHES))

    def cherry_pick(self):
        self.attempt("cherry-pick", "-m1", "-Xtheirs", self.some_commit("--all"))

    def revert(self):
        self.attempt("revert", "--no-edit", "-m1", "-Xtheirs", self.some_commit("HEAD"))

    def reset(self):
        self.attempt("reset", "--hard", self.some_commit("--all"))

    def prune(self):
        self.repo.git("reflog", "expire", "--expire=now", "--all")
        self.repo.git("prune", "--expire=now")

    def verdict(self):
        named = decision_id(self.pick(RATIONALES))
        repository = Repository(self.repo.path)
        with contextlib.suppress(DecisionsError):
            if self.chance.random() < 0.4:
                assert repository.invalidate(named, "no").status == "INVALIDATED"
            else:
                assert repository.restore(named).status == "ACTIVE"

    def play(self):
        moves = [
            *[self.commit] * 6,
            *[self.switch, self.merge, self.move, self.verdict, self.revert] * 2,
            *(self.amend, self.squash, self.rebase, self.cherry_pick, self.reset, self.prune),
        ]
        self.pick(moves)()


def answers(repo):
    with open_workspace(locate(str(repo.path))) as ws:
        # Where several commits made the same change, the evidence may name any of them.
        decisions = [
            decision._replace(stale=decision.stale and decision.stale._replace(evidence=""))
            for decision in grade(ws, lookup.everything(ws))
        ]
        counted = {status: n for status, n in totals(ws).statuses.items() if n}
        assert counted == Counter(decision.status for decision in decisions)
        asked = [recall(ws, f"see {path}", limit=20).decisions for path in (*FILES, "g1.py")]
        return decisions, [[d.id for d in found] for found in asked], sorted(problems(ws))


def rebuilt(repo, path):
    shutil.rmtree(path, ignore_errors=True)
    shutil.copytree(repo.path / ".git", path / ".git", ignore=shutil.ignore_patterns("index.db*"))
    return answers(Repo(path))


@pytest.mark.parametrize("seed", range(5))
def test_the_incremental_index_equals_a_rebuilt_one(repo, tmp_path, seed):
    player = Player(repo, seed)
    repo.commit("start", player.edit())
    for branch in BRANCHES[1:]:
        repo.git("branch", branch)
    compared = 0
    for step in range(70):
        player.play()
        if player.chance.random() < 0.5:  # otherwise a missed hook
            followed = answers(repo)
            assert followed == rebuilt(repo, tmp_path / "copy"), f"step {step}"
            compared += len(followed[0])
    assert compared
