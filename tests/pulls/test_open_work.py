"""`impact --forge` and `lint --pr`."""

from dataclasses import replace

from neuro_decisions import Repository
from neuro_decisions.pulls.open_work import MOST_OPEN, MOST_PULLS, MOST_TICKETS
from support.adr_samples import with_fields


def decide(hosted, **fields):
    ledger = with_fields("Keep a ledger", areas="ledger/**", **fields)
    hosted.repo.commit("decide", {"adr/0001-a.md": ledger, "ledger/a.py": "", "mail/a.py": ""})
    hosted.repo.commit("post\n\nImplements: ADR-1", {"src/post.py": "1"})
    hosted.repo.git("push", "-q")


def propose(hosted, branch, path, description=""):
    hosted.repo.git("switch", "-qc", branch, "main")
    hosted.repo.commit(branch, {path: branch})
    number = hosted.propose(branch, branch, description)
    hosted.repo.git("switch", "-q", "main")
    return number


def cited(entries):
    return {entry["number"]: entry["citation"] for entry in entries}


def test_open_work_and_the_state_of_tickets_come_from_the_forge(hosted):
    done = hosted.issue("Lost cents", milestone="2.0", closed=True)
    named = hosted.issue("Revisit \x1b[2J ADR-0001")
    by_path, by_name = hosted.issue("Slow", "See ledger/a.py:3."), hosted.issue("post.py leaks")
    hosted.issue("Beside it", "ADR-12, a.py, old/src/post.py\n\n<!-- such as ADR-1 -->")
    hosted.issue("Closed", "ADR-1", closed=True)
    decide(hosted, motivates=f'["#{done}", "#{named}", "#999", PAY-12, "other/repo#{done}"]')
    changes = propose(hosted, "batch", "ledger/new.py")
    says = propose(hosted, "say", "mail/a.py", "Supersedes: ADR-1")
    propose(hosted, "mail", "mail/b.py")
    hosted.close(propose(hosted, "dropped", "src/post.py"))

    report = hosted.repo.json("impact", "ADR-1", "--forge")
    issues, pulls, cut_short = report["forge"].values()
    assert cited(issues) == {
        named: "names the decision",
        by_path: "names ledger/a.py",
        by_name: "names src/post.py",
    }
    assert cited(pulls) == {says: "names the decision", changes: "changes ledger/new.py"}
    assert all(entry["url"].endswith(f"/{entry['number']}") for entry in (*issues, *pulls))
    assert cut_short == []
    assert {t["ticket"]: (t.get("state"), t.get("milestone")) for t in report["tickets"]} == {
        f"#{done}": ("closed", "2.0"),
        f"#{named}": ("open", None),
        "#999": ("missing", None),
        "PAY-12": (None, None),
        f"other/repo#{done}": (None, None),
    }
    assert Repository(hosted.repo.path).impact("ADR-1", forge=True) == report
    shown = hosted.repo.cli("impact", "ledger", "--forge").stdout
    assert f"  #{done}  closed, milestone 2.0  Lost cents  http://127.0.0.1:" in shown
    assert "Open pull requests (2)" in shown
    assert "\x1b" not in shown


def test_a_busy_repository_costs_few_requests_and_says_what_was_not_read(local_forge):
    closed = [local_forge.issue("old", closed=True) for _ in range(MOST_TICKETS + 2)]
    decide(local_forge, motivates=str([f"#{number}" for number in closed]))
    pull = local_forge.pulls[propose(local_forge, "batch", "src/post.py")]
    local_forge.pulls |= {n: replace(pull, number=n) for n in range(2000, 2000 + MOST_PULLS)}
    for _ in range(MOST_OPEN * 2):
        local_forge.issue("unrelated")
    local_forge.repo.cli("impact", "ADR-1")
    assert local_forge.requests == []
    forge = local_forge.repo.json("impact", "ADR-1", "--forge")["forge"]
    assert len(forge["pull_requests"]) == MOST_PULLS
    assert forge["cut_short"] == [
        "only the first 500 open issues and pull requests were read",
        "2 more tickets went unasked, after 20",
        "only the 30 pull requests last updated had their files read",
    ]
    assert len(local_forge.requests) <= MOST_TICKETS + 2 * MOST_PULLS + 10


def test_a_rate_limit_keeps_what_was_learnt_and_another_failure_is_an_error(local_forge):
    decide(local_forge)
    local_forge.issue("Revisit ADR-1")
    propose(local_forge, "batch", "src/post.py")
    local_forge.fail("/(files|diffs)$", 429, headers={"Retry-After": "3600"})
    shown = local_forge.repo.cli("impact", "ADR-1", "--forge").stdout
    assert "Open issues (1)" in shown
    assert "limit" in shown.partition("Cut short: ")[2]
    local_forge.fail("/issues$", 401)
    done = local_forge.repo.cli("impact", "ADR-1", "--forge", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert local_forge.variable in done.stderr


def test_lint_reads_a_description_on_the_forge(local_forge):
    number = propose(local_forge, "cents", "a.py", "## Decision\r\n\r\nKeep fees in cents.")
    shown = local_forge.repo.cli("lint", "--pr", number).stdout
    assert shown.startswith("description:1: '## Decision' is not read")
    assert "write 'Decision: Keep fees in cents.'" in shown
