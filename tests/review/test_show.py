"""`show`: the record, its history, and the diff that made it stale."""

from support.repos import FEES, RATIONALE, STORY

FLOORED = FEES.replace("Math.round", "Math.floor")
FILLER = "".join(f"const value{n} = {n};\n" for n in range(30))


def test_an_active_decision_has_its_record_and_no_diff(billing):
    decision = billing.only()
    text = billing.cli("show", f"decision://{decision['id'][:4]}").stdout
    for expected in (decision["id"], "ACTIVE", RATIONALE, "roundFee, invoiceTotal", "src/fees.ts"):
        assert expected in text
    shown = billing.json("show", decision["id"])
    assert shown.items() >= decision.items() and shown["diff"] == []


def test_a_stale_decision_has_the_commits_and_hunks_that_made_it_so(repo):
    repo.commit("start", {"src/fees.ts": FILLER})
    repo.commit(STORY, {"src/fees.ts": FILLER + FEES})
    first = repo.commit("round down", {"src/fees.ts": FILLER + FLOORED})
    repo.commit("unrelated", {"other.ts": "x();\n"})
    second = repo.commit("tune", {"src/fees.ts": FILLER.replace("= 1;", "= 99;") + FLOORED})
    decision = repo.only()["id"]
    assert "commits" not in repo.only()["stale"]
    assert repo.json("show", decision)["stale"]["commits"] == [second, first]
    text = repo.cli("show", decision).stdout
    assert "\n-  return Math.round(amount * 100) / 100;\n+  return Math.floor" in text
    assert "A. Dev: round down" in text and "unrelated" not in text
    assert "= 99;" not in text and "1 hunk away from its code" in text
    assert "+const value1 = 99;" in repo.cli("show", decision, "--full").stdout


def test_after_a_restore_only_what_came_since_is_shown(billing):
    decision = billing.only()["id"]
    billing.commit("floor", {"src/fees.ts": FLOORED})
    billing.cli("restore", decision)
    commit = billing.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    shown = billing.json("show", decision)
    assert shown["stale"]["commits"] == [commit]
    assert "-  return Math.floor" in shown["diff"][0]["patch"]


def test_a_move_or_a_merge_is_not_among_the_causes(billing):
    billing.git("switch", "-qc", "topic")
    first = billing.commit("floor", {"src/fees.ts": FLOORED})
    billing.git("switch", "-q", "main")
    second = billing.commit("more", {"src/fees.ts": FEES + "x();\n"})
    billing.git("merge", "-q", "--no-edit", "topic")
    billing.git("mv", "src", "lib")
    billing.commit("move")
    decision = billing.only()["id"]
    assert billing.json("show", decision)["stale"]["commits"] == [second, first]
    assert "lib/fees.ts (was src/fees.ts)" in billing.cli("show", decision).stdout


def test_the_history_tells_each_verdict_in_order(billing):
    decision = billing.only()["id"]
    billing.cli("invalidate", decision, "--reason", "the ledger changed")
    assert "the ledger changed" in billing.cli("show", decision).stdout
    billing.cli("restore", decision, "--commit")
    events = [moment["event"] for moment in billing.json("show", decision)["history"]]
    assert events == ["decided", "invalidated", "reaffirmed"]


def test_escape_sequences_in_code_and_messages_print_as_text(repo):
    repo.commit("a\n\nDecision: red \x1b[31m [bold]x\nConstraint: \x07", {"a\x1b.txt": "one\n"})
    repo.commit("title \x1b]0;x\x07", {"a\x1b.txt": b"\x1b[2J \xff\n"})
    text = repo.cli("show", repo.only()["id"]).stdout
    assert "\x1b" not in text and "\x07" not in text
    assert "+\\x1b[2J" in text and "[bold]x" in text


def test_an_unknown_id_is_refused(billing):
    done = billing.cli("show", "ffff", check=False)
    assert done.returncode == 1 and "ffff" in done.stderr


def test_an_edit_that_a_merge_threw_away_is_not_a_cause(billing):
    billing.git("switch", "-qc", "side")
    billing.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    billing.git("switch", "-q", "main")
    kept = billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.git("merge", "-q", "-s", "ours", "side")
    assert billing.json("show", billing.only()["id"])["stale"]["commits"] == [kept]


def test_both_sides_of_a_merge_are_causes_although_one_moved_the_file(billing):
    billing.git("switch", "-qc", "side")
    floor = billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.git("switch", "-q", "main")
    move = billing.commit("move", {"src/fees.ts": None, "lib/fees.ts": FEES + "const A = 1;\n"})
    billing.git("merge", "-q", "side")
    assert set(billing.json("show", billing.only()["id"])["stale"]["commits"]) == {floor, move}


def test_decisions_listed_together_have_the_causes_that_each_has_alone(repo):
    def edit(name, value):
        return repo.commit(f"{name}\n\nDecision: {name} is {value}\n", {name: f"x = {value}\n"})

    repo.commit("start")
    repo.git("switch", "-qc", "side")
    side = [edit("b.py", value) for value in range(3)]
    repo.git("switch", "-q", "main")
    main = [edit("a.py", value) for value in range(3)]
    repo.git("merge", "-q", "side")
    together = {found["id"]: found["stale"]["commits"] for found in repo.json("review")}
    assert together == {each: repo.json("show", each)["stale"]["commits"] for each in together}
    assert sorted(together.values()) == sorted([side[2:], side[:0:-1], main[2:], main[:0:-1]])
