"""`check --require-implements`."""

import pytest

from support.adr_samples import with_fields

LEDGER = "adr/0001-ledger.md"


@pytest.fixture
def topic(repo):
    files = {
        LEDGER: with_fields("Keep a ledger", areas="src/**"),
        "adr/0002-mail.md": with_fields("Send mail", areas="mail/**", status="deprecated"),
    }
    repo.commit("decide\n\nImplements: ADR-1", files | {"src/a.py": "", "mail/a.py": ""})
    repo.git("switch", "-qc", "topic")
    return repo


def gate(repo, *arguments, **options):
    return repo.cli("check", *arguments, "--require-implements", check=False, **options)


def test_a_change_in_an_area_fails_until_a_commit_names_a_decision(topic):
    topic.commit("elsewhere", {"README": "", "mail/a.py": "1"})
    assert gate(topic, "main").returncode == 0
    topic.commit("post\n\nImplements: ADR-9, #12", {"src/new.py": "1"})
    refused = gate(topic, "main")
    assert refused.returncode == 1
    assert "  Keep a ledger  [src/new.py]\n" in refused.stderr
    topic.commit("name it\n\n" + refused.stderr.splitlines()[-1].split("`")[1])
    assert gate(topic, "main").returncode == 0


@pytest.mark.parametrize(
    ("description", "code"),
    [
        ("As ADR-1 asks.", 0),
        ("Decision: post in batches, because it is faster", 0),
        ("<!-- Say, Implements: ADR-1 -->\n\nImplements: ADR-\n\nAs in 0123456789ab.", 1),
    ],
)
def test_a_description_may_name_it(topic, description, code):
    topic.commit("post", {"src/a.py": "1"})
    assert gate(topic, "main", "--description-file", "-", input=description).returncode == code


def test_what_is_staged_is_named_by_its_message_or_by_an_edit_to_an_adr(topic):
    topic.write({"src/a.py": "1"})
    topic.git("add", "-A")
    assert gate(topic, "--staged").returncode == 1
    assert gate(topic, "--staged", "--message-file", "-", input="Post (ADR-1)").returncode == 0
    topic.write({LEDGER: with_fields("Keep one ledger", areas="src/**")})
    assert gate(topic).returncode == 0


def test_a_shallow_clone_cannot_vouch(topic, tmp_path):
    refused = gate(topic.clone(tmp_path / "shallow", "--depth", "1"), "--staged")
    assert (refused.returncode, "shallow" in refused.stderr) == (1, True)
