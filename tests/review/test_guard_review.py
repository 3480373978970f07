"""Guards in `show` and `review`."""

import re

from support.guarded import BREAK, HANDLER, ID, MEND, PLACE, decide
from support.repos import FEES


def test_show_and_review_give_the_broken_line_and_who_wrote_it(repo):
    decide(repo)
    shown = repo.cli("show", ID).stdout
    assert re.search(r"Guards: +holds +Forbid: `resolveOrgId\(\$\$\$\)` in src/middleware", shown)
    culprit = repo.commit("resolve it once", BREAK)
    for printed in (repo.cli("show", ID).stdout, repo.cli("review", input="h\n").stdout):
        assert re.search(rf"broken +Forbid: .*\n +{PLACE} +req\.org = resolveOrgId", printed)
        assert re.search(r"holds +Require: `pool_size: 5` in app.yaml", printed)
        assert re.search(rf"Changed by: +{culprit[:7]} .*resolve it once", printed)
    assert "[h]olds" not in printed and "until its guard is mended" in printed
    assert "0 restored, 0 retracted, 1 left STALE" in printed
    assert repo.json("review", "--mine")[0]["stale"]["commits"] == [culprit]

    lost = repo.commit("drop the pool", MEND | {"app.yaml": "name: shop\n"})
    repo.commit("rename the shop", {"app.yaml": "name: store\n"})
    assert "app.yaml lacks it" in repo.cli("show", ID).stdout
    assert repo.json("show", ID)["stale"]["commits"] == [lost]
    repo.cli("review", input="r\nno pool now\n")
    assert not re.search("holds|broken +Req", repo.cli("show", ID).stdout)


def test_a_decision_whose_guards_all_hold_comes_last_whatever_its_drift(billing):
    fees = billing.only()["id"]
    decide(billing)
    rewritten = HANDLER.replace("return resolveOrgId(req)", "throw new Error('gone')")
    billing.commit("edit", {"src/orders.ts": rewritten, "src/fees.ts": f"{FEES}// x\nlet y;\n"})
    queue = [(d["id"], d["stale"]["drift"]) for d in billing.json("review")]
    assert queue == [(fees, "incidental"), (ID, "direct")]
    assert [d["id"] for d in billing.json("review", "--limit", "1")] == [fees]
    printed = billing.cli("review", input="y\ns\nh\n").stdout
    assert "1 incidental, 1 whose guards hold" in printed and f"Restored {ID}" in printed
    assert "None has direct drift, but for those whose guards hold." in printed
