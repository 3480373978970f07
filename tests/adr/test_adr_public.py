"""Known answers on other people's folders. ADR_CLONES names a folder that holds their clones."""

import os
from collections import Counter
from pathlib import Path

import pytest

from support.adr_samples import by_path
from support.repos import Repo

CLONES = os.environ.get("ADR_CLONES")


@pytest.mark.skipif(not CLONES, reason="ADR_CLONES is not set")
@pytest.mark.parametrize(
    ("name", "folder", "statuses"),
    [
        ("adr-tools", "doc/adr", {"ACTIVE": 9}),
        ("log4brains", "docs/adr", {"ACTIVE": 8, "SUPERSEDED": 1}),
        ("govuk-aws", "docs/architecture", {"ACTIVE": 30, "PROPOSED": 7, "SUPERSEDED": 1}),
    ],
)
def test_a_public_folder_gives_its_known_answer(tmp_path, name, folder, statuses):
    repo = Repo(tmp_path)
    repo.git("clone", "-q", "--shared", Path(CLONES, name), ".")
    found = [decision for path, decision in by_path(repo).items() if path.startswith(folder)]
    assert Counter(decision["status"] for decision in found) == statuses
    assert repo.json("conflicts") == []
    assert repo.cli("scan").stderr == ""
