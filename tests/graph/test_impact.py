import pytest

from neuro_decisions.model import citations
from support.adr_samples import with_fields


def cited(report, section, key):
    return {entry[key]: entry["citation"] for entry in report[section]}


@pytest.fixture
def ledger(repo):
    repo.commit("decide", {"adr/0001-a.md": with_fields("A", affects="[ledger]", areas="src/**")})
    return repo


def test_each_line_of_an_impact_has_its_citation(ledger):
    message = "Post to the ledger (#812)\n\nFixes #9 and PAY-12, in UTF-8.\n\nImplements: ADR-1"
    built = ledger.commit(message, {"src/post.py": "1", "tests/test_post.py": "1"})
    fixed = ledger.commit("fix", {"src/post.py": "2", "tests/test_cents.py": "1"})
    ledger.commit("Mention ADR-1 (#900)", {"src/mail.py": "1", "tests/test_mail.py": "1"})
    report, by = ledger.json("impact", "ADR-1"), f"commit {built[:7]}"
    assert cited(report, "commits", "commit") == {built: f"Implements: {report['decision']['id']}"}
    assert cited(report, "pull_requests", "number") == {812: by}
    assert cited(report, "files", "path") == {"src/post.py": by, "tests/test_post.py": by}
    assert cited(report, "tests", "path") == {
        "tests/test_post.py": by,
        "tests/test_cents.py": f"changed with src/post.py in commit {fixed[:7]}",
    }
    assert cited(report, "tickets", "ticket") == {"#9": by, "PAY-12": by}
    assert cited(report, "components", "name") == {"ledger": "adr/0001-a.md"}
    assert f"  #812  [{by}]\n" in ledger.cli("impact", "ADR-1").stdout


def test_a_commit_belongs_to_the_pull_request_that_first_merged_it(ledger):
    ledger.git("switch", "-c", "develop")
    ledger.commit("other work", {"other": ""})
    ledger.git("switch", "-c", "topic")
    ledger.commit("post\n\nImplements: ADR-1", {"src/post.py": "1"})
    for branch, merged, number in (("develop", "topic", 5), ("main", "develop", 6)):
        ledger.git("switch", branch)
        for _ in range(3):
            ledger.commit("meanwhile")
        ledger.git("merge", "--no-ff", "-m", f"Merge pull request #{number} from {merged}", merged)
    ledger.commit("later (#7)")
    assert list(cited(ledger.json("impact", "ADR-1"), "pull_requests", "number")) == [5]


def test_a_reverted_commit_implements_nothing(ledger):
    ledger.commit("post\n\nImplements: ADR-1", {"src/post.py": "1"})
    ledger.git("revert", "--no-edit", "HEAD")
    assert ledger.json("impact", "ADR-1")["commits"] == []


def test_a_trailer_is_carried_out_by_its_own_commit_wherever_its_files_went(billing):
    billing.git("mv", "src/fees.ts", "src/money.ts")
    billing.commit("move")
    decision = billing.only()
    report = billing.json("impact", decision["id"])
    assert cited(report, "commits", "commit") == {decision["commit"]: "states the decision"}
    assert list(cited(report, "files", "path")) == ["src/money.ts"]


def test_depth_is_bounded_and_a_cycle_is_safe(repo):
    ring = {f"adr/000{n}-a.md": with_fields(f"D{n}", constrains=n % 5 + 1) for n in range(1, 6)}
    repo.write(ring | {"adr/0006-a.md": with_fields("Beside", relates_to=1)})
    for options, reached, truncated in (
        ((), 3, True),
        (("--depth", 1), 1, True),
        (("--depth", 99), 4, False),
    ):
        report = repo.json("impact", "ADR-1", *options)
        found = [(decision["title"], decision["depth"]) for decision in report["decisions"]]
        assert found == [(f"D{depth + 1}", depth) for depth in range(1, reached + 1)]
        assert report["truncated"] == truncated


@pytest.mark.parametrize(
    ("message", "pulls", "tickets"),
    [
        ("Fix (#1) (#2)\n\nSee org/repo#3.", ("#1", "#2"), ("org/repo#3",)),
        ("Merge branch 'x'\n\nCloses #4\n\nSee merge request team/app!7", ("!7",), ("#4",)),
        ("Hash with SHA-256 as ADR-3 and RFC-9110 say, in #fff or &#39;", (), ()),
        (
            "OPS-7: see https://example.com/a/issues/5.",
            (),
            ("OPS-7", "https://example.com/a/issues/5"),
        ),
    ],
)
def test_pull_requests_and_tickets_are_told_apart(message, pulls, tickets):
    assert (citations.pull_requests(message), citations.tickets(message)) == (pulls, tickets)


def test_a_test_is_known_by_its_path():
    tests = ["tests/a.py", "a/b_test.go", "a.spec.ts", "src/FeeTest.java", "test_a.py", "spec/a.rb"]
    others = ["src/latest.py", "contest/a.c", "Attest.java", "spec/PROTOCOL.md"]
    assert list(filter(citations.is_test, tests + others)) == tests


def test_the_tests_are_those_that_can_be_run_and_are_surely_tied_to_its_files(ledger):
    def edit(message, *paths):
        return ledger.commit(message, dict.fromkeys(paths, message))

    unrunnable = ("dist/post.test.js", "tests/fixtures/a.py", "tests/conftest.py", "tests/a.json")
    own = ("src/post.py", "README.md", "tests/test_own.py", "tests/test_gone.py")
    ledger.write({"built.js": "// @generated"})
    edit("post\n\nImplements: ADR-1", *own, *unrunnable)
    ledger.commit("drop", {"tests/test_gone.py": None})
    ledger.commit("rebuild", {"built.js": "// @generated again", "tests/test_any.py": ""})
    edit("only its prose", "README.md", "tests/test_readme.py")
    edit("alone with it", "src/post.py", "tests/test_cents.py")
    mixed = ("src/post.py", "src/mail.py", "tests/test_mail.py", "tests/test_post.py")
    named = edit("with other work", *mixed)
    tests = cited(ledger.json("impact", "ADR-1"), "tests", "path")
    assert list(tests) == ["tests/test_own.py", "tests/test_post.py", "tests/test_cents.py"]
    assert tests["tests/test_post.py"] == f"changed with src/post.py in commit {named[:7]}"


def test_tests_past_the_tenth_are_counted(ledger):
    ledger.commit("post\n\nImplements: ADR-1", {f"tests/test_{n}.py": "" for n in range(13)})
    for options, counts in (((), (10, 3)), (("--tests", 20), (13, 0))):
        report = ledger.json("impact", "ADR-1", *options)
        assert (len(report["tests"]), report["more_tests"]) == counts
    assert "  and 3 more; raise --tests\n" in ledger.cli("impact", "ADR-1").stdout
