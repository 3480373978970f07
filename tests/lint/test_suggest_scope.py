"""`suggest ID`."""

import shlex

from support.repos import FEES, Repo

FILLER = {f"lib/part{n}.py": "" for n in range(12)}


def adr(title, decision, context="There was a choice.", head=""):
    return (
        f"{head}# {title}\n\n## Status\n\nAccepted\n\n## Context\n\n{context}\n\n"
        f"## Decision\n\n{decision}\n"
    )


def proposed(repo, reference):
    found = repo.json("suggest", reference)
    areas = {area["glob"]: area["because"] for area in found["areas"]}
    return areas, [subject["name"] for subject in found["subjects"]]


def test_its_text_gives_areas_and_subjects_and_the_command_states_them(tmp_path):
    repo, odd = Repo.create(tmp_path / "r"), "conf/it's $(a); rate.yaml"
    repo.commit("code", {"src/fees.ts": FEES, odd: "a: 1\n", "src/tax/vat.ts": "", **FILLER})
    text = adr(
        "1. Round each line",
        f"`roundFee()` does it, with `{odd}` and src/tax/. Not `noSuch`, `gone/a.ts` or `lib/`.",
        "Once, `invoiceTotal` in lib/part1.py did not.",
        "---\nareas: [old/**]\n---\n",
    )
    repo.commit("record", {"docs/adr/0001-round.md": text})
    areas, subjects = proposed(repo, "ADR-1")
    assert subjects == ["roundFee"]
    assert areas == {
        odd: "its decision names it",
        "src/tax/**": "its decision names it",
        "src/fees.ts": "it defines `roundFee`",
    }
    command = repo.json("suggest", "ADR-1")["command"]
    assert command in repo.cli("suggest", "ADR-1", cwd="src").stdout
    assert repo.git("status", "--porcelain") == ""
    repo.run("sh", "-c", command, cwd="src")
    assert repo.only()["areas"] == ["old/**", *areas] and shlex.split(command)[-1] == "roundFee"
    assert repo.json("suggest", "ADR-1")["command"] is None
    assert "to any more code" in repo.cli("suggest", "ADR-1").stdout


def test_commits_give_areas_whether_they_implement_it_name_it_or_bring_it(tmp_path):
    repo = Repo.create(tmp_path / "r")
    repo.commit("code", FILLER)
    repo.commit("cache", {"doc/adr/0001-cache.md": adr("1. Cache", "We will."), "cache.py": ""})
    titles = {2: "Queue", 3: "Mail", 4: "Ledger entries", 20: "Other"}
    repo.commit(
        "more", {f"doc/adr/{n:04}-x.md": adr(f"{n}. {t}", "So.") for n, t in titles.items()}
    )
    repo.git("mv", "doc", "docs")
    repo.commit("move them", {"moved.py": "", "ledger/book.py": ""})
    queue = repo.commit("queue\n\nAs adr 0002 says.", {f"queue/{n}.py": "" for n in "abc"})
    repo.commit("not that one: ADR-20", {"other.py": "", "tests/test_other.py": "", "a.md": ""})
    repo.commit("mail\n\nImplements: ADR-3", {"mail.py": "", "gone.py": "x"})
    repo.commit("tidy", {"gone.py": None})
    assert [*proposed(repo, "ADR-1")[0]] == ["cache.py"]
    assert proposed(repo, "ADR-2")[0] == {
        "queue/**": f"commit {queue[:7]}, which names it, changed it"
    }
    assert [*proposed(repo, "ADR-3")[0]] == ["mail.py"]
    assert [*proposed(repo, "ADR-4")[0]] == ["ledger/**"]
    assert [*proposed(repo, "ADR-20")[0]] == ["other.py"]


def test_archgate_s_globs_are_enough_and_a_trailer_is_refused(billing):
    trailer = billing.only()["id"]
    head = '---\nid: ARCH-001\nfiles: ["src/**/*.ts", "none/**"]\n---\n'
    text = adr("Fees", "See `lib/part1.py`.", head=head)
    billing.commit("record", {"docs/adr/ARCH-001-fees.md": text, **FILLER})
    assert [*proposed(billing, "ARCH-001")[0]] == ["src/**/*.ts"]
    done = billing.cli("suggest", trailer, check=False)
    assert done.returncode == 1 and "give the id of a decision file" in done.stderr
