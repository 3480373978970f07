import pytest

from neuro_decisions.git.worktree import locate
from support.adr_samples import by_path, nygard, rationales, with_fields
from support.repos import RATIONALE


def test_a_trailer_supersedes_an_adr_and_an_adr_a_trailer(billing):
    trailer = billing.only()["id"]
    adr = billing.json("add", "Round the total", "--area", "src/**", "--supersedes", trailer)["id"]
    assert rationales(billing.json("why", "src/fees.ts")) == ["Round the total"]
    old = billing.json("show", trailer)
    assert (old["status"], old["links"]) == ("SUPERSEDED", [{"type": "superseded_by", "to": adr}])

    billing.commit("cents\n\nDecision: count whole cents\nSupersedes: ADR-1", {"src/fees.ts": "1"})
    assert rationales(billing.json("why", "src/fees.ts")) == ["count whole cents"]
    assert billing.json("show", f"decision://{adr}")["status"] == "SUPERSEDED"


def test_deleting_a_record_brings_back_what_it_superseded(billing):
    made = billing.json("add", "Round the total", "--supersedes", billing.only()["id"])
    assert billing.json("delete", made["id"])["id"] == made["id"]
    assert billing.statuses() == {RATIONALE: "ACTIVE"}


def test_an_override_holds_within_its_areas_and_the_broader_one_elsewhere(repo):
    repo.commit("start", {"src/pay/card.py": "", "src/mail.py": ""})
    repo.cli("add", "REST everywhere", "--area", "src/**")
    repo.cli("add", "gRPC for payments", "--area", "src/pay/**", "--overrides", "ADR-1")
    assert rationales(repo.json("why", "src/pay/card.py")) == ["gRPC for payments"]
    assert rationales(repo.json("why", "src/mail.py")) == ["REST everywhere"]
    repo.cli("edit", "ADR-2", "--status", "deprecated")
    assert rationales(repo.json("why", "src/pay/card.py")) == ["REST everywhere"]


def test_a_number_means_the_adr_in_the_same_folder(repo):
    repo.commit(
        "add",
        {
            "web/adr/0001-a.md": nygard("Web"),
            "api/adr/0001-a.md": nygard("Api"),
            "api/adr/0002-b.md": nygard("New", "Accepted\n\nSupersedes ADR-1"),
        },
    )
    assert repo.statuses() == {"Web": "ACTIVE", "Api": "SUPERSEDED", "New": "ACTIVE"}
    assert "ambiguous" in repo.cli("impact", "ADR-1", check=False).stderr


def test_links_survive_a_rename_and_a_copy_does_not_take_them(repo):
    old = repo.json("add", "Alpha")
    repo.cli("add", "Beta", "--supersedes", old["id"])
    copy = "docs/decisions/0003-copy.md"
    repo.write({copy: (repo.path / old["path"]).read_bytes()})
    assert [by_path(repo)[path]["status"] for path in (old["path"], copy)] == [
        "SUPERSEDED",
        "ACTIVE",
    ]
    repo.write({old["path"]: None})
    assert by_path(repo)[copy]["status"] == "SUPERSEDED"


@pytest.fixture
def card(repo):
    from neuro_decisions.index.opening import open_workspace
    from neuro_decisions.review.card import card
    from neuro_decisions.status import lookup

    def rows(reference):
        with open_workspace(locate(str(repo.path))) as ws:
            return dict(card(ws, lookup.get(ws, reference)).rows())

    return rows


@pytest.mark.parametrize(
    "sentence", ["One database, because of transactions.", "SQL, not because it is fast."]
)
def test_a_reason_that_cannot_stand_alone_keeps_its_sentence(repo, card, sentence):
    repo.write({"adr/0001-a.md": with_fields("A", f"## Decision\n\nSettled. {sentence}\n")})
    assert card("ADR-1")["Chosen because"] == (sentence,)


def test_only_a_decision_in_force_is_said_to_bind_another(repo, card):
    statuses = {1: "accepted", 2: "accepted", 3: "proposed", 4: "rejected"}
    for n, status in statuses.items():
        links = {"overrides": "[ADR-1]"} if n > 1 else {}
        repo.write({f"adr/000{n}-a.md": with_fields(f"No. {n}", "", status=status, **links)})
    ids = [decision["id"] for _, decision in sorted(by_path(repo).items())]
    assert card("ADR-1")["Status"] == (
        "ACTIVE",
        f"overridden by {ids[1]} No. 2",
        f"would be overridden by the proposal {ids[2]} No. 3",
    )


def test_the_card_sums_a_decision_up(repo, card):
    body = "## Decision\n\nPostgreSQL, because it has joins.\n\n## Alternatives\n\n- Redis\n"
    fields = {"affects": "ledger", "motivates": "[ADR-2]", "derives_from": "plan.md"}
    repo.write(
        {
            "adr/0001-a.md": with_fields("A", body, deciders="[Ann, Bo]", **fields),
            "adr/0002-b.md": with_fields(
                "B", "## Context\n\nIt *fails*.\n", status="draft", deciders="C"
            ),
        }
    )
    ids = [decision["id"] for _, decision in sorted(by_path(repo).items())]
    assert card("ADR-1") == {
        "Chosen because": ("it has joins.",),
        "Alternatives": ("Redis",),
        "Affects": ("ledger",),
        "Motivated": (f"{ids[1]} B",),
        "Sources": ("adr/0001-a.md", "plan.md"),
        "Approved by": ("Ann, Bo",),
        "Status": ("ACTIVE",),
    }
    assert card("ADR-2") == {
        "Chosen because": ("It fails.",),
        "Sources": ("adr/0002-b.md", f"{ids[0]} A"),
        "Status": ("PROPOSED",),
    }
