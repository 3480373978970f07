import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.transfer.export_format import interleave
from support.repos import FEES

NOTHING = {
    "verdicts": 0,
    "entries": 0,
    "changes": 0,
    "unchanged": 0,
    "waiting": [],
    "suggestions": 0,
    "approvals": 0,
}


def records(repo, *options):
    return [json.loads(line) for line in repo.cli("export", *options).stdout.splitlines()]


def lines(listed):
    return "".join(f"{json.dumps(record)}\n" for record in listed)


def take(repo, listed):
    return repo.json("import", "-", input=lines(listed))


def dated(listed, date):
    """As if the clone's verdicts and changes had been made then."""
    for record in listed:
        for event in record["verdicts"] + (record["journal"] or {}).get("changes", []):
            event["date"] = date
    return listed


@pytest.fixture
def source(billing):
    """A restored decision, an invalidated one, and a journal."""
    billing.commit("Cache\n\nDecision: Cache prices, because the feed is slow", {"cache.ts": "1"})
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.cli("restore", billing.json("why", "roundFee")[0]["id"], "--reason", "still by line")
    billing.cli("invalidate", billing.json("query", "cache")[0]["id"], "--reason", "速くなった")
    goal = billing.json("log", "goal", "Bill in yen", "--confidence", "70")["id"]
    action = billing.json("log", "action", "Convert", "--parent", goal, "--edge", "requires")["id"]
    billing.cli("log", "complete", action, "--note", "done")
    return billing


@pytest.fixture
def target(source, tmp_path):
    return source.clone(tmp_path / "target")


def test_plain_export_and_import_move_verdicts_and_the_journal(source, target, tmp_path):
    assert sorted(target.statuses().values()) == ["ACTIVE", "STALE"]
    source.run("sh", "-c", f"neuro-decisions export > {tmp_path}/f")
    said = target.cli("import", tmp_path / "f").stdout
    assert said == "Imported 2 verdicts and 2 journal entries.\n"
    assert target.decisions() == source.decisions()
    assert target.json("log") == source.json("log")
    assert records(target) == records(source)


def test_importing_again_changes_nothing_and_a_later_verdict_stands(source, target):
    exported = records(source)
    take(target, exported + exported)
    target.cli("restore", target.json("query", "--status", "INVALIDATED")[0]["id"])
    before = records(target)
    assert take(target, exported) == NOTHING | {"unchanged": 4}
    assert records(target) == before


def test_work_done_in_the_other_clone_comes_back(source, target):
    take(target, records(source))
    target.cli("restore", target.json("query", "--status", "INVALIDATED")[0]["id"])
    target.cli("log", "abandon", target.json("log", "--type", "goal")[0]["id"])
    # Its clock is years behind, but it acted knowing what the source had done.
    back = take(source, dated(records(target), "2001-01-01T00:00:00+00:00"))
    assert back == NOTHING | {"verdicts": 1, "changes": 1, "unchanged": 4}
    assert set(source.statuses().values()) == {"ACTIVE"}
    assert source.json("log") == target.json("log")


@pytest.mark.parametrize(("year", "status"), [(2001, "INVALIDATED"), (2999, "ACTIVE")])
def test_of_verdicts_made_apart_the_later_stands(source, target, year, status):
    decision = target.json("why", "roundFee")[0]["id"]
    target.cli("invalidate", decision, "--reason", "made here")
    take(target, dated(records(source), f"{year}-01-01T00:00:00+00:00"))
    assert target.json("show", decision)["status"] == status


def test_a_verdict_on_a_decision_out_of_reach_travels_and_waits_for_it(billing, tmp_path):
    billing.git("switch", "-qc", "topic")
    billing.commit("Retry\n\nDecision: Retry twice, because the gateway drops one call")
    decision = billing.json("query", "retry")[0]["id"]
    billing.cli("invalidate", decision, "--reason", "it was fixed")
    billing.git("switch", "-q", "main")
    target = billing.clone(tmp_path / "target")
    assert take(target, records(billing))["waiting"] == [decision]
    target.git("switch", "-q", "topic")
    assert target.json("show", decision)["reason"] == "it was fixed"


def test_a_restore_of_code_that_the_other_clone_lacks_leaves_it_working(billing, tmp_path):
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    target = billing.clone(tmp_path / "target")
    billing.commit("unpushed", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    billing.cli("restore", billing.only()["id"])
    take(target, records(billing))
    assert target.json("show", target.only()["id"])["status"] == "STALE"
    target.git("pull", "-q")
    assert target.only()["status"] == "ACTIVE"


def test_a_path_that_is_not_utf8_survives_the_move(repo, tmp_path):
    repo.commit("x\n\nDecision: Keep it, because it is old", {"caf\udce9.txt": "1"})
    repo.commit("y", {"caf\udce9.txt": "2"})
    repo.cli("restore", repo.only()["id"])
    target = repo.clone(tmp_path / "target")
    take(target, records(repo))
    assert target.only()["status"] == "ACTIVE"


def test_every_line_is_shaped_like_a_decision_and_a_filter_leaves_the_journal_out(source):
    whole = records(source)
    assert [record["source"] for record in whole] == ["trailer", "trailer", "journal", "journal"]
    assert all(record.keys() == whole[0].keys() >= source.decisions()[0].keys() for record in whole)
    assert [record["status"] for record in records(source, "--status", "ACTIVE")] == ["ACTIVE"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_reads_the_same_however_a_shell_saved_it(source, target, tmp_path, encoding):
    for text in (source.cli("export").stdout, source.cli("export", "--json").stdout):
        (tmp_path / "f").write_bytes(f"{text}\n".replace("\n", "\r\n").encode(encoding))
        imported = target.json("import", tmp_path / "f")
        assert imported["verdicts"] + imported["entries"] + imported["unchanged"] == 4


def test_fields_that_a_later_version_adds_are_passed_over(source, target):
    exported = [record | {"later": 1} for record in records(source)]
    exported[0]["verdicts"][0]["later"] = exported[-1]["journal"]["later"] = 1
    take(target, exported)
    assert records(target) == records(source)


def test_a_bad_file_is_refused_whole_and_the_error_says_where(source, target, tmp_path):
    good = lines(records(source))

    def spoilt(old, new):
        before, found, after = good.rpartition(old)
        assert found
        return before + new + after

    for text, told in (
        (good[:-40], "line 4 is not JSON"),
        ("".join(good.splitlines(keepends=True)[:3]), "3 of its 4 records"),
        (source.cli("export", "--format", "markdown").stdout, "line 1 is not JSON"),
        (source.cli("query", "--json").stdout, "not written by `neuro-decisions export`"),
        ("[" * 100_000, "not JSON"),
        (b"SQLite format 3\0\xff", "not text"),
        (spoilt('"format": 1', '"format": 3'), "upgrade neuro-decisions"),
        (spoilt('"kind": "restore"', '"kind": "bless"'), 'line 2: a verdict has a bad "kind"'),
        (spoilt('"blob": "', '"blob": "--'), 'bad "blob"'),
        (
            spoilt('"node_type": "action"', '"node_type": "wish"'),
            "line 4: 'wish' is not a valid node_type",
        ),
        (spoilt('"confidence": 70', '"confidence": 700'), "from 0 to 100"),
        (spoilt('"note": "done"', '"note": "\\ud800"'), 'bad "note"'),
        (spoilt('"date": "2', '"date": "x'), 'bad "date"'),
        (spoilt('"changes":', '"other":'), 'has no "changes"'),
        (good + spoilt('"title": "Convert"', '"title": "Other"'), "differs from the one"),
    ):
        (tmp_path / "f").write_bytes(text if isinstance(text, bytes) else text.encode())
        done = target.cli("import", tmp_path / "f", check=False)
        assert done.returncode == 1
        assert "nothing was imported" in done.stderr and told in done.stderr
    assert "cannot be read" in target.cli("import", tmp_path / "absent", check=False).stderr
    assert not any(record["verdicts"] or record["journal"] for record in records(target))


def test_an_export_with_nothing_to_carry_says_so(billing):
    assert "Nothing to import" in billing.cli("import", "-", input=lines(records(billing))).stdout


@pytest.mark.parametrize("content", [b"", b"\r\n", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_called_empty(billing, content):
    billing.write({"decisions.jsonl": content})
    done = billing.cli("import", "decisions.jsonl", "--json")
    assert "decisions.jsonl is empty: the export failed, or" in done.stderr
    assert not any(json.loads(done.stdout).values())


def test_a_decision_is_recent_by_when_it_was_logged_not_imported(billing, tmp_path):
    target = billing.clone(tmp_path / "target")
    billing.cli("log", "decision", "Long ago")
    target.cli("log", "decision", "Just now")
    exported = records(billing)
    exported[-1]["journal"]["date"] = "2001-01-01T00:00:00+09:00"
    take(target, exported)
    assert [entry["title"] for entry in target.json("log")] == ["Just now", "Long ago"]
    assert target.json("pulse")["recent_decisions"] == 1
    assert target.json("pulse", "--days", "400000")["recent_decisions"] == 2


@given(st.lists(st.tuples(st.sampled_from(["ours", "theirs", "both"]), st.integers(1, 3))))
def test_two_clones_merge_to_one_history_that_keeps_the_order_of_each(events):
    dates = {str(n): f"2026-01-0{day}T00:00:00+00:00" for n, (_, day) in enumerate(events)}
    ours = [str(n) for n, (side, _) in enumerate(events) if side != "theirs"]
    theirs = [str(n) for n, (side, _) in enumerate(events) if side != "ours"]
    merged = interleave(ours, theirs, dates)
    assert merged == interleave(theirs, ours, dates) == interleave(theirs, merged, dates)
    assert [uid for uid in merged if uid in ours] == ours
    assert [uid for uid in merged if uid in theirs] == theirs
