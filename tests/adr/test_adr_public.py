"""Known answers on other people's repositories. ADR_CLONES holds their clones, as OWNER/NAME."""

import os
from collections import Counter
from pathlib import Path

import pytest

from support.adr_samples import by_path
from support.repos import Repo

CLONES = os.environ.get("ADR_CLONES")
STATUSES = ("ACTIVE", "PROPOSED", "SUPERSEDED", "DEPRECATED")

TUNED_ON = [
    ("npryce/adr-tools", "b3279baf9", (9, 0, 0, 0)),
    ("thomvaill/log4brains", "37187fc8e", (16, 0, 1, 0)),
    ("alphagov/govuk-aws", "81ee9f6e9", (30, 7, 1, 0)),
    ("openedx/openedx-events", "741277fa3", (17, 1, 0, 0)),
    ("archgate/cli", "47a2ac35a", (35, 0, 0, 0)),
    ("ministryofjustice/modernisation-platform", "ed8a7936d", (35, 2, 2, 6)),
    ("StefanMoCoAt/Meldestelle", "76307ec79", (15, 0, 0, 0)),
    ("jeel-st/Sipster", "1853253a0", (3, 0, 0, 0)),
    ("MTES-MCT/zero-logement-vacant", "e2cca5479", (3, 1, 0, 0)),
    ("KikoNet13/Cuentos-Cosmere", "3edc5f184", (5, 0, 3, 0)),
    ("ksyunnnn/claude", "a959d11a5", (11, 0, 0, 0)),
    ("fundament-oss/fundament", "e26cae3cb", (2, 24, 0, 0)),
    ("lbehnke/adr-tools", "4f782972b", (2, 0, 0, 0)),
    ("mzlin2020/mingAgent", "559e590f1", (77, 0, 5, 0)),
    ("apache/james-project", "20bf8083e", (67, 5, 3, 2)),
    ("eclipse-edc/Connector", "ed3f509e3", (106, 0, 0, 0)),
    ("opendatahub-io/architecture-decision-records", "6325c10cd", (24, 20, 0, 0)),
    ("tiagonpsilva/architecture-decision-records", "9df2b2f27", (17, 27, 0, 0)),
    ("wagov-dtt/architecture-decision-records", "306965795", (14, 6, 0, 0)),
    ("joelparkerhenderson/architecture-decision-record", "a5c0ed4e8", (0, 0, 0, 0)),
]
KEPT_BACK = [
    ("openedx/openedx-learning", "57a1c23cc", (19, 0, 0, 0)),
    ("emacsway/ascetic-ddd-python", "7ff41fc06", (10, 0, 0, 0)),
    ("streamarr/streamarr-server", "a8d219497", (20, 2, 1, 0)),
    ("HubEvolution/EvolutionHub", "4e10a17f4", (6, 0, 3, 0)),
    ("ansforge/ans-architecture-adr", "937e45354", (0, 2, 0, 0)),
    ("DavidAucancela/KOS", "733e8fd45", (6, 0, 0, 0)),
    ("luizacavalcantee/Projeto-DS", "4508b38ba", (5, 0, 0, 0)),
    ("kani3camp/mine-party", "7a03cb2e4", (3, 1, 0, 0)),
    ("tangniyuqi/tm-stock", "0fec05e39", (6, 0, 1, 0)),
    ("raiden-network/raiden", "90cd5a6cc", (6, 4, 0, 0)),
    ("rust-lang/rfcs", "354518a8c", (0, 0, 0, 0)),
    ("git/git", "1a3e64c6c", (0, 0, 0, 0)),
]


@pytest.mark.skipif(not CLONES, reason="ADR_CLONES is not set")
@pytest.mark.parametrize(("name", "commit", "counts"), TUNED_ON + KEPT_BACK)
def test_a_public_repository_gives_its_known_answer(tmp_path, name, commit, counts):
    repo = Repo(tmp_path)
    repo.git("clone", "-q", "--shared", "--no-checkout", Path(CLONES, name), ".")
    repo.git("checkout", "-q", commit)
    found = Counter(one["status"] for one in by_path(repo).values())
    assert found == Counter(dict(zip(STATUSES, counts, strict=True)))
