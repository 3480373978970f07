"""What every front end gets from the facade."""

import pytest

from neuro_decisions import Repository
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.recall.why import why
from neuro_decisions.status import lookup, verdicts
from support.repos import FEES


@pytest.fixture
def facade(billing):
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    return Facade(lambda: locate(str(billing.path)))


def test_it_grades_every_decision_in_an_answer_and_only_when_asked(facade):
    (plain,) = facade.ask(lookup.everything)
    graded = facade.graded(lambda ws: {"a": lookup.everything(ws), "b": lookup.get(ws, plain.id)})
    assert plain.stale.drift is None
    assert graded["a"] == [graded["b"]] and graded["b"].stale.drift == "direct"


def test_it_runs_an_operation_again_once_it_has_met_a_damaged_index(billing, facade):
    billing.cli("scan")
    index = billing.path / ".git/neuro-decisions/index.db"
    attempts = []

    def read(ws):
        if not attempts:
            with index.open("r+b") as file:
                file.seek(4096)
                file.write(b"\xff" * (index.stat().st_size - 4096))
        attempts.append(ws)
        return lookup.everything(ws)

    assert [decision.status for decision in facade.ask(read)] == ["STALE"]
    assert len(attempts) == 2


def test_a_workspace_cannot_be_changed_and_sees_no_later_verdict(facade):
    def retract(ws):
        with pytest.raises(AttributeError):
            ws.deadline = 0
        (decision,) = lookup.everything(ws)
        verdicts.invalidate(ws, decision.id, "no")
        return lookup.everything(ws) == [decision]

    assert facade.ask(retract)
    assert facade.ask(lookup.everything)[0].status == "INVALIDATED"


def test_a_relative_path_starts_at_the_folder_given_wherever_the_process_is(repo, monkeypatch):
    for folder in ("a", "b"):
        repo.commit(f"Add\n\nDecision: about {folder}", {f"{folder}/main.py": "x = 1\n"})
    monkeypatch.chdir(repo.path / "b")
    there = Facade(lambda: locate(str(repo.path / "a")))
    assert [one.rationale for one in there.ask(why, "main.py").decisions] == ["about a"]
    assert [one.rationale for one in Repository(repo.path).why("main.py")] == ["about b"]
