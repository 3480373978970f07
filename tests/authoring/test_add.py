import datetime
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from neuro_decisions.model.similarity import NEAR_DUPLICATE, closeness
from support.adr_samples import CONSEQUENCES, CONTEXT, DECISION, TITLE, nygard, rationales
from support.repos import RATIONALE

FULL = ("--context", CONTEXT, "--decision", DECISION, "--consequences", CONSEQUENCES)


def front_matter(repo, decision):
    return yaml.safe_load((repo.path / decision["path"]).read_text("utf-8").split("---\n")[1])


def test_a_new_record_is_written_and_recalled_at_once(billing):
    made = billing.json(
        *("add", TITLE, *FULL, "--alternative", "DynamoDB: no joins", "--area", "./src/**"),
        *("--subject", "`Ledger.post`", "--affects", "billing", "--date", "2026-03-01"),
    )
    assert made["path"] == "docs/decisions/0001-keep-the-ledger-in-postgresql.md"
    assert (made["status"], made["rejected"]) == ("ACTIVE", ["DynamoDB: no joins"])
    empty = ("supersedes", "overrides", "constrains", "relates_to", "motivates", "derives_from")
    assert front_matter(billing, made) == {
        "id": made["id"],
        "title": TITLE,
        "status": "accepted",
        "deciders": ["A. Dev"],
        "date": datetime.date(2026, 3, 1),
        "areas": ["src/**"],
        "affects": ["billing"],
        **{key: [] for key in empty},
        "subjects": ["Ledger.post"],
    }
    for asked in ("src/later/made.ts", "why Ledger.post?"):
        assert [decision["id"] for decision in billing.json("why", asked)] == [made["id"]]
    assert billing.git("status", "--porcelain") == "?? docs/"


def test_it_takes_the_next_number_in_the_folder_that_is_in_use(repo):
    repo.commit("add", {f"doc/adr/{name}.md": nygard(name) for name in ("0002-a", "0009-b")})
    repo.write({"doc/adr/0009-b.md": None})
    assert repo.json("add", "Next")["path"] == "doc/adr/0010-next.md"


def test_a_number_that_history_retires_is_not_used_again(repo):
    repo.commit("add", {"adr/0001-a.md": nygard("A")})
    repo.commit("drop\n\nDecision: do without\nSupersedes: ADR-1", {"adr/0001-a.md": None})
    made = repo.json("add", "Unrelated")
    assert (os.path.basename(made["path"]), made["status"]) == ("0002-unrelated.md", "ACTIVE")


def test_in_a_monorepo_it_goes_to_the_package_that_we_stand_in(repo):
    files = {"web/package.json": "{}", "api/go.mod": "", "web/docs/adr/0004-a.md": nygard("A")}
    repo.commit("add", files)
    assert repo.json("add", "One", cwd="web")["path"] == "web/docs/adr/0005-one.md"
    assert repo.json("add", "Two")["path"] == "docs/decisions/0001-two.md"
    assert repo.json("add", "Six", "--dir", "adr", cwd="api")["path"] == "api/adr/0001-six.md"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ('Don\'t: "quote" #1 [or] *this*', "dont-quote-1-or-this"),
        ("Café / ../../crème", "cafe-creme"),
        ("手数料は行ごとに丸める", "手数料は行ごとに丸める"),
        ("2026: the year of null", "2026-the-year-of-null"),
        ("ADR template", "adr-template-choice"),
        ("???", "decision"),
    ],
)
def test_any_title_comes_back_as_given(repo, title, name):
    made = repo.json("add", title)
    assert (made["rationale"], made["path"]) == (title, f"docs/decisions/0001-{name}.md")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "a title takes"),
        (["A", "--status", "acepted"], "is not a status"),
        (["A", "--date", "01/02/2026"], "YYYY-MM-DD"),
        (["A", "--supersedes", "ADR-9"], "no decision 'ADR-9'"),
        (["A", "--area", "../other/**"], "leaves the repository"),
        (["A", "--dir", "notes/new"], "decisions.adrDirs notes/new"),
        (["A", "--dir", ".."], "outside the repository"),
        (["A", "--doc", "missing.md"], "cannot read missing.md"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(repo, arguments, cause):
    done = repo.cli("add", *arguments, check=False)
    assert done.returncode == 1 and cause in done.stderr
    assert os.listdir(repo.path) == [".git"]


def test_a_near_duplicate_is_refused_by_name_unless_it_supersedes_or_is_forced(repo):
    first = repo.json("add", TITLE, *FULL)
    again = ("add", "Keeping the ledgers in PostgreSQL", "--decision", "It has joins.")
    done = repo.cli(*again, check=False)
    assert done.returncode == 1 and first["id"] in done.stderr and TITLE in done.stderr
    second = repo.json(*again, "--supersedes", first["id"][:6])
    assert second["links"] == [{"type": "supersedes", "to": first["id"]}]
    assert repo.json(*again, "--force")["path"].startswith("docs/decisions/0003-")


def test_only_a_decision_in_force_is_a_duplicate(billing):
    assert billing.cli("add", RATIONALE, check=False).returncode == 1
    billing.cli("invalidate", billing.only()["id"], "--reason", "wrong")
    assert billing.json("add", RATIONALE)["status"] == "ACTIVE"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Use PostgreSQL for storage", "We will use postgresql for the storage.", True),
        ("手数料は行ごとに丸める", "手数料は行ごとに丸める。", True),
        ("Use PostgreSQL for storage", "Use MySQL for storage", False),
        ("Use tabs, not spaces", "Use spaces, not tabs", False),
        ("Cache the sessions", "Do not cache the sessions", False),
        ("Replace Redis with Valkey", "Replace Valkey with Redis", False),
        ("Cache prices, because the feed is slow", "Cache prices — Our vendor throttles us.", True),
        ("Write it in C", "Write it in C++", False),
        ("Use pnpm — it is faster", "Use ripgrep — it is faster", False),
    ],
)
def test_the_same_choice_is_a_duplicate_and_its_opposite_is_not(one, other, same):
    assert (closeness(one, other) >= NEAR_DUPLICATE) == same


def test_writers_at_once_take_different_numbers(repo):
    titles = ["Alpha", "Beta", "Delta", "Gamma"]
    with ThreadPoolExecutor(len(titles)) as pool:
        list(pool.map(lambda title: repo.cli("add", title), titles))
    names = sorted(os.listdir(repo.path / "docs/decisions"))
    assert [name[:4] for name in names] == ["0001", "0002", "0003", "0004"]
    assert rationales(repo.decisions()) == titles


def test_markup_in_a_title_is_text_in_the_heading(repo):
    title = "Drop <script>x</script> and ![a](b)"
    written = repo.json("add", title)
    assert written["rationale"] == title
    heading = (repo.path / written["path"]).read_text().splitlines()[-1]
    assert heading == r"# Drop \<script>x\</script> and !\[a\](b)"


def test_guards_are_written_changed_and_cleared(billing):
    made = billing.json("add", TITLE, "--forbid", "`eval($$$)` in ./src/**", "--require", "`a: 5`")
    assert made["guards"] == [
        {"kind": "forbid", "pattern": "eval($$$)", "in": ["src/**"]},
        {"kind": "require", "pattern": "a: 5", "in": []},
    ]
    assert front_matter(billing, made)["forbid"] == ["`eval($$$)` in src/**"]
    assert billing.json("edit", made["id"], "--require", "")["guards"] == made["guards"][:1]
    for unclear, cause in (("eval", "backticks"), ("`x` all over", "follows its pattern")):
        assert cause in billing.cli("edit", made["id"], "--forbid", unclear, check=False).stderr
