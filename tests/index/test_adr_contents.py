"""Finding decision files by what they hold, and naming what is passed over."""

from support.adr_samples import by_path, nygard

RECORD = "# {}\n\n## Status\n\nAccepted\n\n## Context\n\nJams.\n\n## Decision\n\nCut.\n"
RFC = "# R\n\nStatus: Accepted\n\n## Motivation\n\nA.\n\n## Proposal\n\nB.\n\n## Alternatives\n"
MINUTES = "# M\n\n## Context\n\nA.\n\n## Decisions\n\n- B\n\nDecision: C\n\nStatus: done\n"


def test_a_folder_is_known_by_what_it_holds_and_ordinary_pages_are_not(repo, tmp_path):
    records = [
        *("design/log/0001-a.md", "design/log/0002-b.md", "docs/why/tape.md", "docs/why/glue.md"),
        *("docs/Entscheidungen/01-a.md", "architecture-decision-record/0001-a.md"),
        *("notes/2026-03-01-a/README.md", "notes/2026-03-02-b/README.md"),
    ]
    others = {"design/log/0003-guide.md": "# Guide\n", "docs/guide.md": RECORD.format("Sample")}
    for n in "123":
        others |= {f"rfcs/000{n}-r.md": RFC, f"minutes/2026-03-0{n}.md": MINUTES}
    repo.commit("add", {path: RECORD.format(path) for path in records} | others)
    assert sorted(by_path(repo)) == sorted(records)
    assert repo.cli("scan").stderr == ""
    assert sorted(by_path(repo.clone(tmp_path / "bare", "--bare"))) == sorted(records)

    repo.write(
        {"design/log/0003-guide.md": RECORD.format("C"), ".archgate/adrs/A-1.md": nygard("A")}
    )
    assert {*by_path(repo)} - {*records} == {"design/log/0003-guide.md", ".archgate/adrs/A-1.md"}


def test_a_folder_is_read_once_a_commit_fills_its_files_and_add_keeps_to_it(repo):
    repo.commit("start", {f"log/000{n}-a.md": "# Soon\n" for n in "12"})
    assert repo.decisions() == []
    repo.commit("fill", {f"log/000{n}-a.md": RECORD.format(n) for n in "12"})
    assert len(repo.decisions()) == 2
    for title in ("Tape", "Glue", "Staples"):
        assert repo.json("add", title)["path"].startswith("log/")
    repo.commit("more")
    assert len(repo.decisions()) == 5


def test_a_folder_for_each_record_gives_its_number_and_follows_a_rename(repo):
    replaced = nygard("A", "Superseded by [B](../0002-b/)")
    records = {"adr/0001-a/README.md": replaced, "adr/0002-b/index.md": nygard("B")}
    records |= {"adr/tape/README.md": RECORD.format("T"), "adr/01-web/0003-c.md": nygard("C")}
    indexes = ("adr/README.md", "adr/2026/README.md", "adr/01-web/README.md", "adr/AGENTS.md")
    repo.commit("add", records | dict.fromkeys(indexes, "# List\n\n## Decisions\n\n- A\n"))
    assert sorted(by_path(repo)) == sorted(records)
    old = repo.json("show", "ADR-2")["id"]
    assert repo.json("show", "0001-a")["links"] == [{"type": "superseded_by", "to": old}]
    repo.git("mv", "adr/0002-b", "adr/0004-b")
    repo.commit("renumber")
    assert repo.json("show", old)["path"] == "adr/0004-b/index.md"


def test_what_looks_like_records_and_is_not_read_is_named(repo):
    files = {f"{folder}/0001-a.md": RECORD.format("A") for folder in ("examples/x", "tests/y", "z")}
    files |= {f"init/assets/{name}.md": RECORD.format(name) for name in "ab"}
    files |= {"adr/0001-a.md": nygard("A"), "adr/0001-a.pdf": "", "adr/0002-b.org": "* B"}
    files["adr/0003-c.md"] = nygard("C", "Proposed | Accepted | Rejected")
    repo.commit("add", files)
    warnings = repo.json("scan")["warnings"]
    assert sorted(warning.split()[0] for warning in warnings) == [
        *("adr/0002-b.org", "adr/0003-c.md", "examples/x/0001-a.md", "init/assets/a.md"),
        "z/0001-a.md",
    ]
    assert "5 warnings" in repo.cli("doctor", check=False).stdout
