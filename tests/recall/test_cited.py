"""An ADR with no areas governs the code that its text names."""

import pytest

from neuro_decisions.adr.cited_terms import cited_terms
from neuro_decisions.model.statements import Record
from support.agent_events import tool

GATEWAY = """\
resource "gateway" "main" {
  auto_accept_attachments = "enable"
}

resource "bucket" "logs" {
  instance_type = "small"
}
"""
FEES = "def round_fee(n):\n    cents = n * 100\n    return round(cents) / 100\n\n\nLIMIT = 3\n"


def adr(title, text, matter=""):
    return f"---\nstatus: accepted\n{matter}\n---\n# {title}\n\n## Context\n\n{text}\n"


def titles(decisions):
    return [decision["rationale"].partition(":")[0].rstrip(".") for decision in decisions]


@pytest.fixture
def infra(repo):
    many = {f"modules/m{n}/main.tf": 'instance_type = "big"\n' for n in range(13)}
    repo.commit("code", {"net/gateway.tf": GATEWAY, "net/dns.tf": "ttl = 60\n", **many})
    texts = {
        "1-accept": adr("Accept", "Keep `auto_accept_attachments` on, and any `instance_type`."),
        "2-dns": adr("Short TTL", "It is set in dns.tf, unlike in any `main.tf`."),
        "3-area": adr("Network", "Plain words.", "areas: [net/dns.tf]"),
        "4-files": adr("Modules", "Plain words.", "files: ['modules/**/*.tf']"),
        "5-folder": adr("Layout", "Things live in `net/`."),
    }
    repo.commit("adrs", {f"docs/adr/000{name}.md": text for name, text in texts.items()})
    return repo


def test_why_finds_it_by_path_and_name_below_stated_areas(infra):
    assert titles(infra.json("why", "net/dns.tf")) == ["Network", "Short TTL", "Layout"]
    assert titles(infra.json("why", "net/gateway.tf")) == ["Accept", "Layout"]
    assert titles(infra.json("why", "net/gateway.tf:2")) == ["Accept"]
    assert titles(infra.json("why", "auto_accept_attachments")) == ["Accept"]
    # A name that many files have, and a file's name that many share, lead nowhere.
    assert infra.json("why", "net/gateway.tf:6") == []
    assert titles(infra.json("why", "modules/m1/main.tf")) == ["Modules"]


def test_an_agent_is_told_where_the_name_stands_and_not_for_a_folder(infra):
    def told(session, path, *edit):
        sides = dict(zip(("old_string", "new_string"), edit, strict=False))
        return tool(infra, {"file_path": str(infra.path / path)} | sides, session=session)

    flipped = told("1", "net/gateway.tf", '"enable"', '"disable"')
    assert "Accept" in flipped and "Layout" not in flipped
    assert told("2", "net/gateway.tf", "small", "tiny") == ""
    assert "Accept" in told("3", "net/gateway.tf")
    assert "Short TTL" in told("4", "net/dns.tf")


def test_check_names_it_for_the_line_that_it_names(infra):
    def checked(files, *flags):
        infra.git("checkout", "-q", ".")
        infra.write(files)
        found = infra.json("check", *flags)
        assert {decision["status"] for decision in found} <= {"ACTIVE"}
        return {
            title: (one["change"]["drift"], one["change"]["line"])
            for title, one in zip(titles(found), found, strict=True)
        }

    flipped = {"net/gateway.tf": GATEWAY.replace("enable", "disable")}
    assert checked(flipped, "--require-implements") == {"Accept": ("partial", 2)}
    assert checked({"net/gateway.tf": GATEWAY.replace(" = ", "   = ")}) == {}
    assert checked({"net/gateway.tf": GATEWAY.replace("small", "tiny")}) == {}
    assert checked({"net/dns.tf": "ttl = 1\n"}) == dict.fromkeys(
        ["Network", "Short TTL"], ("incidental", None)
    )


def test_a_stated_subject_is_graded_as_a_trailers_and_is_stale_only_once_gone(repo, tmp_path):
    stated = adr("Round", "By line.", "subjects: [round_fee, not_written_yet, retry policy]")
    repo.commit("start", {"fees.py": FEES, "docs/adr/0001-round.md": stated})
    repo.commit("same\n\nDecision: by line\nSubjects: `round_fee`")

    def graded(text):
        repo.write({"fees.py": text})
        found = {one["source"]: one for one in repo.json("check")}
        assert found["adr"]["change"] == found["trailer"]["change"]
        return found["adr"]["change"]["drift"], found["adr"]["status"]

    assert graded(FEES.replace("3", "4")) == ("incidental", "ACTIVE")
    assert graded(FEES.replace("round(cents)", "int(cents)")) == ("direct", "ACTIVE")
    assert repo.cli("check", "--fail-on", "direct", check=False).returncode == 1
    repo.commit("floor")
    assert repo.json("show", "ADR-1")["status"] == "ACTIVE"

    assert graded("LIMIT = 3\n") == ("direct", "STALE")
    gone = repo.commit("drop", {"NEWS.md": "We dropped `round_fee`.\n"})
    for clone in (repo, repo.clone(tmp_path / "fresh")):
        stale = clone.json("show", "ADR-1")["stale"]
        assert (stale["drift"], stale["evidence"]) == (
            "direct",
            f"`round_fee` was removed in {gone[:7]}",
        )
    repo.cli("restore", "ADR-1")
    assert repo.json("show", "ADR-1")["status"] == "ACTIVE"
    repo.cli("share", "ADR-1")
    assert repo.clone(tmp_path / "later").json("show", "ADR-1")["status"] == "ACTIVE"


@pytest.mark.parametrize(
    ("span", "names", "paths"),
    [
        ("pool_size: 5", {"pool_size"}, set()),
        ("resolveOrgId(req)", {"resolveOrgId"}, set()),
        ("settings.MAX_POOL", {"settings.MAX_POOL", "MAX_POOL"}, {"settings.MAX_POOL"}),
        ("--no-verify", {"--no-verify"}, set()),
        ("npm run build-all", set(), set()),
        ("cache", set(), set()),
        ("GitHub", set(), set()),
        ("src/fee_rules.py:12", set(), {"src/fee_rules.py", "src/fee_rules.py/"}),
        ("src/fees/*.py", set(), {"src/fees/"}),
        ("docs/adr/0002-other.md", set(), set()),
        ("https://example.com/a_b", set(), set()),
    ],
)
def test_what_is_distinctive(span, names, paths):
    terms = cited_terms(Record("id", "adr", "", cited=(span,)))
    assert terms == {*(("name", name) for name in names), *(("path", path) for path in paths)}
