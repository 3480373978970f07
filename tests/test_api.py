import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

import neuro_decisions
from neuro_decisions import DecisionsError, NotARepository, Repository
from support.repos import FEES, ROOT

MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8")
EXAMPLES = "\n".join(re.findall(r"(?s)```python\n(.*?)```", MANUAL))


def test_the_examples_in_the_manual_run(billing):
    printed = billing.run(sys.executable, "-X", "utf8", "-", input=EXAMPLES).stdout
    assert "roundFee runs on each line" in printed
    assert "no decision '0000'" in printed


def test_the_manual_names_everything_that_is_public():
    methods = [name for name in vars(Repository) if not name.startswith("_")]
    missing = [n for n in neuro_decisions.__all__ + methods if not re.search(f"`{n}[`(]", MANUAL)]
    assert missing == []


def test_importing_the_package_loads_nothing_else(repo):
    code = "import sys; old = {*sys.modules}; import neuro_decisions; print(*{*sys.modules} - old)"
    assert repo.run(sys.executable, "-c", code).stdout.split() == ["neuro_decisions"]


def test_a_decision_reads_the_same_as_from_the_command_wherever_the_caller_is(billing):
    repo = Repository(billing.path / "src")
    commit = billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    shown = billing.only()
    for (found,) in (
        repo.why("src/fees.ts"),
        repo.query(),
        *repo.governed_by("src/fees.ts").values(),
    ):
        assert found.to_json() == shown
    assert repo.get(shown["id"][:4]).stale.commits == (commit,)
    assert repo.impact(shown["id"]) == billing.json("impact", shown["id"])
    assert repo.query(since=datetime(2999, 1, 1, tzinfo=UTC)) == []
    assert repo.restore(shown["id"], commit=True).status == "ACTIVE"
    assert f"Reaffirms: {shown['id']}" in billing.git("log", "-1")


def test_threads_may_share_a_repository(billing):
    repo = Repository(billing.path)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(repo.why, ["roundFee"] * 8))
    assert [len(found) for found in answers] == [1] * 8


def test_a_bad_argument_is_refused_by_name(billing, tmp_path):
    repo = Repository(billing.path)
    for told, options in (
        ("valid status", {"status": "fresh"}),
        ("valid mode", {"mode": "psychic"}),
        ("valid source", {"source": "wiki"}),
        ("limit is -1", {"limit": -1}),
        ("outside the repository", {"path": "../other"}),
    ):
        with pytest.raises(DecisionsError, match=told):
            repo.query("fees", **options)
    with pytest.raises(NotARepository):
        Repository(tmp_path)
