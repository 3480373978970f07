import shlex
import time
import uuid

import pytest

from neuro_decisions import DecisionsError, Repository
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.history.answers import from_history
from support.agent_events import prompt, tool
from support.mcp_client import connected

HEADING = "## From history: commit messages, not recorded decisions"
REASON = "The proxy drops idle sockets, so a stale one must be opened again."
OTHERS = "".join(f"\n\ndef other_{n}(value):\n    return value + {n}\n" for n in range(4))
SEND = """\
def send_request(conn, body):
    if conn.closed or conn.idle_seconds > 30:
        conn.reconnect('proxy')
    return conn.write(body)
"""
TYPED = """\
def send_request(link: Link, body: bytes) -> int:
    if (
        link.closed
        or link.idle_seconds > 30
    ):
        link.reconnect("proxy")
    return link.write(body)
"""
LINE = "src/wire.py:4"
QUESTION = "why are idle sockets opened again?"


@pytest.fixture
def net(repo):
    """A fix that came by a pull request, under commits whose subjects do not say they are idle."""
    first = SEND.replace(" or conn.idle_seconds > 30", "")
    repo.commit("Add a small client for the service", {"net/client.py": first + OTHERS})
    repo.git("switch", "-qc", "fix")
    repo.fix = repo.commit(
        f"Reconnect after a pause\n\nSeen on staging last week. {REASON}\n\nSigned-off-by: B <b@c>",
        {"net/client.py": SEND + OTHERS},
    )
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "Merge pull request #12 from b/fix", "fix")
    split = SEND.replace("if conn.closed or", "if (\n        conn.closed\n        or")
    split = split.replace("30:", "30\n    ):").replace("'", '"')
    repo.commit("Monday's work, because it must be done", {"net/client.py": split + OTHERS})
    renamed = split.replace("conn.", "link.").replace("(conn", "(link")
    repo.commit("Tuesday's work, because it must be done", {"net/client.py": renamed + OTHERS})
    repo.commit("Wednesday's work, because it must be done", {"net/client.py": TYPED + OTHERS})
    repo.commit("Thursday's work", {"net/client.py": OTHERS, 'net/"wiré".py': TYPED})
    repo.commit("Friday's work", {'net/"wiré".py': None, "src/wire.py": TYPED})
    return repo


def commits(repo, *ask, **options):
    return [one["commit"] for one in repo.json("why", "--history", *ask, **options)]


def test_a_line_is_followed_past_layout_names_types_and_moves(net):
    assert net.json("why", "--history", LINE)[0] == {
        "commit": net.fix,
        "subject": "Reconnect after a pause",
        "quote": REASON,
        "author": "A. Dev",
        "date": net.git("log", "-1", "--format=%aI", net.fix),
        "pull_request": "#12",
        "keep": f"neuro-decisions why --keep {net.fix[:12]}",
    }
    root = net.git("rev-list", "--max-parents=0", "HEAD")
    for ask in (LINE, "wire.py:4:9", "src/wire.py:7-1", "send_request", "src/wire.py"):
        found = commits(net, ask)
        assert found[0] == net.fix and set(found) <= {net.fix, root}, ask
    assert commits(net, "src/wire.py:7") == [root]
    assert commits(net, "wire.py:4", "--limit", "1", cwd="src") == [net.fix]
    assert net.fix in commits(net, "net")
    assert commits(net, "idle_seconds")[0] == net.fix
    assert commits(net, 'net/"wiré".py')[0] == net.git("rev-parse", "HEAD")

    net.write({"src/wire.py": "import brand_new\n\n" + TYPED})
    assert commits(net, "src/wire.py:6")[0] == net.fix
    assert commits(net, "src/wire.py:1") == []
    assert not (net.path / ".git/neuro-decisions/history.db").exists()


def test_history_is_labelled_and_stands_in_only_where_no_decision_answers(net):
    shown = net.cli("why", LINE).stdout
    assert shown.startswith(f"{HEADING}\n\n- Reconnect after a pause (commit {net.fix[:7]}, pull ")
    assert f"\n  > {REASON}\n" in shown and "Decision provenance" not in shown
    assert REASON in net.cli("why", QUESTION).stdout
    assert net.json("why", LINE) == []
    for ask in ("why are invoices rounded to the cent?", "nosuchname", "no/such.py", "why"):
        assert net.cli("why", ask).stdout == "" and commits(net, ask) == []

    net.commit("wip", {"a.py": "pause = 1\n"})
    net.commit("Refactor the pause", {"a.py": "pause = 2\n"})
    assert commits(net, "a.py:1") == []

    net.commit("Wait\n\nDecision: `send_request` blocks", {"src/wire.py": TYPED + "    wait()\n"})
    answered = net.cli("why", "send_request", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert HEADING not in answered.stdout
    assert "recall.why" in answered.stderr and "neuro_decisions.history" not in answered.stderr
    assert commits(net, "send_request")[0] == net.fix

    # Nothing brings back a decision that was retired, or quotes the verdict on it.
    net.cli("invalidate", net.only()["id"], "--reason", "it never blocks", "--commit")
    assert net.cli("why", "blocks").stdout == ""
    assert commits(net, "src/wire.py:8") == commits(net, "retract decision") == []


def test_bad_asks_are_refused_with_their_cause(net):
    net.commit("Add the logo of the project", {"logo.png": b"\x89PNG\0\0\x01\x02"})
    for ask, cause in (
        (["src/wire.py:99"], "has 7 lines, and no line 99"),
        (["gone.py:3"], "HEAD has no file gone.py"),
        (["logo.png:1"], "is binary"),
        (["--keep", "feedface"], "names no commit"),
        (["--keep", f"{net.fix}:9"], "has no sentence 9"),
    ):
        done = net.cli("why", "--history", *ask, check=False)
        assert done.returncode == 1 and cause in done.stderr
    assert commits(net, "logo.png") == [net.git("rev-parse", "HEAD")]
    assert commits(net, '"( NEAR * AND \udcff') == commits(net, " ") == []


def test_questions_prefer_code_that_survives_and_follow_head(repo):
    assert commits(repo, QUESTION) == []
    told = "\n\nThe upload times out because the gateway is slow."
    kept = repo.commit(f"Retry an upload{told}", {"a.py": "retry_upload(times=3)\n"})
    gone = repo.commit(f"Delay an upload{told}", {"b.py": "delay_upload(seconds=3)\n"})
    repo.commit("Start afresh here", {"b.py": "something_else = 1\n"})
    repo.cli("scan")
    index = repo.path / ".git/neuro-decisions/history.db"
    assert not index.exists()

    ask = "why does the upload time out at the gateway?"
    assert commits(repo, ask) == [kept, gone]
    repo.git("switch", "-qc", "side")
    side = repo.commit(f"Split an upload{told}", {"c.py": "split_upload(parts=3)\n"})
    assert side in commits(repo, ask)
    repo.git("revert", "--no-edit", "HEAD")
    assert side not in commits(repo, ask)
    repo.git("switch", "-q", "main")
    assert commits(repo, ask) == [kept, gone]

    whole = index.read_bytes()
    for damaged in (b"not a database" * 100, whole[:4096] + b"\xff" * (len(whole) - 4096)):
        index.write_bytes(damaged)
        assert commits(repo, ask) == [kept, gone]


def test_an_index_that_there_was_no_time_for_is_finished_later_with_progress(net):
    net.cli("scan")
    warnings, steps = [], []
    facade = Facade(lambda: locate(str(net.path)), lambda *s: steps.append(s), warnings.append)
    assert facade._replace(deadline=time.monotonic() + 5).ask(from_history, QUESTION, 3) == []
    assert "no time to read 8 commit messages" in warnings[0]

    assert [one.commit for one in facade.ask(from_history, QUESTION, 3)] == [net.fix]
    net.commit("One more commit")
    facade.ask(from_history, QUESTION, 3)
    assert [total for label, _, total in steps if label == "Reading commit messages"] == [8, 1]


def test_the_model_finds_a_paraphrase(net, tmp_path):
    net.commit(
        "Decode uploaded photos lazily\n\nLarge pictures used up all the memory of the server.",
        {"photos.py": "decode_photos(lazily=True)\n"},
    )
    ask = "why is loading of big images deferred until needed, to save RAM?"
    assert commits(net, ask) == []
    env = {"NEURO_DECISIONS_MODEL_DIR": str(tmp_path / "model")}
    net.cli("query", "--mode", "semantic", "anything", env=env)
    assert commits(net, ask, env=env) == [net.git("rev-parse", "HEAD")]
    assert commits(net, "why are invoices rounded to the cent?", env=env) == []
    net.git("config", "decisions.recall", "words")
    assert commits(net, ask, env=env) == []


def test_a_shallow_or_partial_clone_says_what_it_lacks(net, tmp_path):
    shallow = net.clone(tmp_path / "shallow", "--depth=1")
    done = shallow.cli("why", LINE)
    assert done.stdout == "" and "shallow" in done.stderr
    assert commits(shallow, QUESTION) == []
    shallow.git("fetch", "-q", "--unshallow")
    assert commits(shallow, QUESTION) == [net.fix]

    net.git("config", "uploadpack.allowFilter", "true")
    for name, without in (("blobless", "blob:none"), ("treeless", "tree:0")):
        partial = net.clone(tmp_path / name, f"--filter={without}")
        partial.cli("scan")
        packs = set(partial.path.glob(".git/objects/pack/*"))
        assert commits(partial, QUESTION) == [net.fix]
        assert set(partial.path.glob(".git/objects/pack/*")) == packs
        done = partial.cli("why", "send_request")
        assert done.stdout == "" and "lacks earlier versions" in done.stderr
        assert commits(partial, LINE)[0] == net.fix


def test_the_printed_command_keeps_the_reason_and_touches_nothing_else(net):
    net.write({"staged.txt": "a", "src/wire.py": TYPED + "# unsaved\n"})
    net.git("add", "staged.txt")
    before = net.git("status", "--porcelain"), net.git("rev-parse", "HEAD^{tree}")
    command = net.cli("why", LINE).stdout.partition("as a decision: ")[2].partition("\n")[0]
    assert "Recorded decision" in net.run("sh", "-c", command).stdout

    assert (net.git("status", "--porcelain"), net.git("rev-parse", "HEAD^{tree}")) == before
    assert net.git("log", "-1", "--format=%B").endswith(f"\nDecided-in: {net.fix}")
    decision = net.only()
    assert decision["rationale"] == f"Reconnect after a pause — {REASON}"
    assert decision["commit"] == net.fix
    assert decision["id"] in net.cli("why", QUESTION).stdout
    again = net.run(*shlex.split(command), check=False)
    assert again.returncode == 1 and "already decision" in again.stderr
    assert net.json("why", "--keep", net.fix, "Idle 30 s,", "no more")["rationale"] == (
        "Idle 30 s, no more"
    )


def test_a_hostile_message_stays_text(repo):
    filler = "so " * 9
    sentence = (
        f"Pin it because $(touch x) `touch y` '\x1b[2J {filler}Supersedes: 3fa9c1d2e4b7 here."
    )
    repo.commit(
        f'Pin "it"; touch z\n\nRound each fee, as totals differ. {sentence}',
        {"a.py": "pinned = 1\nround_each_fee(totals)\n"},
    )
    assert "\x1b" not in repo.cli("why", "a.py:1").stdout
    (pinned,), (rounded,) = (repo.json("why", "--history", f"a.py:{n}") for n in (1, 2))
    assert rounded["keep"] == f"{pinned['keep']}:1"
    for one in (pinned, rounded):
        repo.run("sh", "-c", one["keep"])
    kept = repo.decisions()
    assert {one["rationale"].partition(" — ")[2] for one in kept} == {
        sentence.replace("\x1b", "\\x1b"),
        "Round each fee, as totals differ.",
    }
    assert [one["links"] for one in kept] == [[], []]
    assert repo.git("status", "--porcelain") == ""


def test_no_reason_is_kept_in_the_middle_of_a_merge(net):
    net.git("switch", "-qc", "other", "HEAD~1")
    net.commit("elsewhere", {"b.txt": "b"})
    net.git("merge", "--no-commit", "main")
    done = net.cli("why", "--keep", net.fix, check=False)
    assert done.returncode == 1 and "a merge is waiting" in done.stderr


def test_the_api_and_mcp_quote_it_too(net):
    with connected(net.path) as agent:
        unasked = agent.call("why", question=LINE)
        assert unasked["decisions"] == [] and "not recorded decisions" in unasked["history_notice"]
        assert unasked["history"] == net.json("why", "--history", LINE)
        assert agent.call("why", question=QUESTION, history=True)["history"][0]["quote"] == REASON
        assert "history" not in agent.call("why", question="nosuchname")

    api = Repository(net.path)
    assert api.why(LINE) == []
    (found,) = api.history(LINE, limit=1)
    assert (found.commit, found.quote, found.pull_request) == (net.fix, REASON, "#12")
    assert api.keep(found).commit == net.fix
    with pytest.raises(DecisionsError, match="names no commit"):
        api.keep("--all")


def test_no_hook_quotes_history_or_builds_its_index(net):
    net.cli("init-hook")
    net.commit("One more commit", {"b.txt": "b"})

    def injected():
        asked = prompt(net, f"{QUESTION} See send_request, {LINE}", session=uuid.uuid4().hex)
        return [asked, tool(net, {"file_path": str(net.path / "src/wire.py")})]

    assert injected() == ["", ""]
    assert not (net.path / ".git/neuro-decisions/history.db").exists()
    assert commits(net, QUESTION) == [net.fix]
    assert injected() == ["", ""]
    net.cli("why", "--keep", net.fix)
    assert "idle sockets" in "".join(injected())
