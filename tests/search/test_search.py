"""`query`: its filters, and search by meaning with the real model."""

import contextlib
import http.server
import json
import shutil
import sqlite3
import sys
import threading
from datetime import UTC, datetime

import pytest

from neuro_decisions.search.since import read_moment
from support.agent_events import HOOK, said
from support.repos import RATIONALE, Repo

BILLS = "why are bills summed like this"
RETRY = "uploads are retried three times, because the network drops connections"
SESSIONS = "sessions live in Redis, because any server may get the next request"
MODEL = "NEURO_DECISIONS_MODEL_DIR"


@pytest.fixture
def shop(billing):
    by_kim = {"GIT_AUTHOR_NAME": "Kim Müller", "GIT_AUTHOR_DATE": "2020-05-01T12:00:00+00:00"}
    billing.commit(f"retry\n\nDecision: {RETRY}", {"net/upload.py": "x = 1\n"}, env=by_kim)
    billing.commit(f"redis\n\nDecision: {SESSIONS}", {"web/session.py": "x = 1\n"})
    return billing


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("model")


@pytest.fixture
def model(model_folder, monkeypatch):
    """The first query to need it downloads it."""
    monkeypatch.setenv(MODEL, str(model_folder))
    return model_folder


def found(repo, *arguments, command="query", **options):
    return [decision["rationale"] for decision in repo.json(command, *arguments, **options)]


def vectors(repo):
    with contextlib.closing(sqlite3.connect(repo.path / ".git/neuro-decisions/cache.db")) as db:
        return db.execute("SELECT rowid, key FROM cache WHERE key LIKE 'vector %'").fetchall()


def test_each_filter_narrows_a_list_and_they_combine(shop):
    def listed(*arguments, **options):
        return found(shop, *arguments, command="list", **options)

    assert listed("--path", "net") == listed("--path", ".", cwd="net") == [RETRY]
    assert listed("--path", "**/*.py") == [SESSIONS, RETRY]
    assert listed("--author", "MÜLLER") == [RETRY]
    assert listed("--since", "2021") == [SESSIONS, RATIONALE]
    assert listed("--since", "2020-05-01", "--path", "*/*.py", "--author", "kim") == [RETRY]
    assert found(shop, "because", "--since", "2021", "--limit", "1") == [SESSIONS]


def test_a_path_finds_a_moved_file_and_a_decision_file_s_area(shop):
    shop.git("mv", "net", "transport")
    shop.commit("move")
    shop.cli("add", "Speak only HTTPS", "--area", "transport/**")
    assert len(found(shop, "--path", "transport/upload.py")) == 2
    assert found(shop, "--path", "transport", "--source", "adr") == ["Speak only HTTPS"]
    assert found(shop, "--path", "transport", "--source", "trailer") == [RETRY]


def test_the_journal_is_searched_only_when_it_is_named(shop, model):
    for title in ("Make checkout faster", "Translate the emails"):
        shop.cli("log", "goal", title)
    journal = ("--source", "journal")
    assert found(shop, *journal) == ["Translate the emails", "Make checkout faster"]
    assert found(shop, "email", *journal) == ["Translate the emails"]
    assert found(shop, "speed up paying", "--mode", "semantic", *journal)[0].startswith("Make")
    assert found(shop, "email", "--status", "ALL") == found(shop, *journal, "--author", "kim") == []


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-03-01", "2026-03-01T00:00:00"),
        ("2026/03/01", "2026-03-01T00:00:00"),
        ("2026-03", "2026-03-01T00:00:00"),
        ("2026-03-01T10:00Z", "2026-03-01T10:00:00+00:00"),
        ("Yesterday", "2026-03-14T00:00:00+00:00"),
        *[(text, "2026-03-01T12:00:00+00:00") for text in ("2 weeks ago", "2.weeks.ago", "14d")],
    ],
)
def test_a_date_is_read_as_people_type_it(text, moment):
    assert read_moment(text, datetime(2026, 3, 15, 12, tzinfo=UTC)).isoformat() == moment


@pytest.mark.parametrize(
    ("option", "value", "code"),
    [
        *[("--since", value, 2) for value in ("last tuesdy", "2026-13-01", "99999 years ago")],
        *[("--path", "/", 1), ("--source", "wiki", 2), ("--mode", "fuzzy", 2)],
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(billing, option, value, code):
    done = billing.cli("query", option, value, check=False)
    assert done.returncode == code and value in done.stderr


def test_a_paraphrase_with_no_shared_word_is_found_by_meaning(shop, model):
    assert found(shop, BILLS) == []
    for mode in ("semantic", "hybrid"):
        assert found(shop, BILLS, "--mode", mode) == [RATIONALE]
    assert found(shop, "where are logins stored", "--mode", "semantic")[0] == SESSIONS
    assert found(shop, "a recipe for banana bread", "--mode", "semantic") == []


def test_hybrid_puts_an_exact_name_first_and_obeys_filters_and_limits(shop, model):
    shop.commit("odd\n\nDecision: see the ticket\nConstraint: keep zq9x", {"odd": "x"})
    assert found(shop, "zq9x", "--mode", "hybrid")[0] == "see the ticket"
    question = ("servers and network connections", "--mode", "hybrid")
    assert found(shop, *question)[:2] == [RETRY, SESSIONS]
    assert found(shop, *question, "--limit", "1", "--path", "web") == [SESSIONS]
    assert found(shop, *question, "--limit", "0") == []


def test_a_retired_unreachable_or_deleted_decision_never_comes_back(shop, model):
    def asked(*more):
        return [found(shop, BILLS, "--mode", mode, *more) for mode in ("semantic", "hybrid")]

    adr = shop.json("add", "Invoices are totalled in whole cents")
    assert sorted(asked()[0]) == [adr["rationale"], RATIONALE]
    shop.cli("delete", adr["id"])
    shop.cli("invalidate", shop.json("query", "ledger")[0]["id"], "--reason", "wrong")
    assert asked() == [[], []]
    assert asked("--status", "ALL") == [[RATIONALE]] * 2
    shop.git("reset", "--hard", "HEAD~3")
    assert asked("--status", "ALL") == [[], []]


def test_vectors_are_made_once_follow_edits_and_can_be_rebuilt(shop, model):
    ask = ("how are pictures kept", "--mode", "semantic")
    shop.cli("query", *ask)
    first = vectors(shop)
    adr = shop.json("add", "Policy", "--decision", "Pay suppliers monthly.")
    assert adr["rationale"] not in found(shop, *ask)
    assert len(first) == 3 and set(first) < set(vectors(shop)) and len(vectors(shop)) == 4
    shop.cli("edit", adr["id"], "--decision", "Photos and images are stored in a bucket.")
    answer = found(shop, *ask)
    assert "Photos" in answer[0]
    shop.cli("scan", "--rebuild")
    assert vectors(shop) == [] and found(shop, *ask) == answer


def test_any_text_and_an_empty_repository_are_searched(shop, model, tmp_path):
    assert RATIONALE in found(shop, '"invoices (\udcff* ' + "cent " * 5000, "--mode", "hybrid")
    assert found(Repo.create(tmp_path / "empty"), BILLS, "--mode", "hybrid") == []


def test_once_downloaded_the_model_needs_no_network_and_damage_is_named(shop, model, tmp_path):
    shop.cli("query", BILLS, "--mode", "semantic")
    copy = shutil.copytree(model, tmp_path / "copy")
    offline = {MODEL: str(copy), "HF_HUB_OFFLINE": "1"}
    done = shop.cli("query", BILLS, "--mode", "semantic", env=offline)
    assert "roundFee" in done.stdout and done.stderr == ""
    (copy / "onnx/model_quantized.onnx").write_bytes(b"half")
    done = shop.cli("query", BILLS, "--mode", "semantic", env=offline, check=False)
    assert done.returncode == 1 and f"{copy} is damaged" in done.stderr


def test_offline_the_error_says_where_to_put_the_model(billing, sealed):
    offline = {"HF_HUB_OFFLINE": "1"}
    done = billing.cli("query", BILLS, "--mode", "hybrid", env=offline, check=False)
    assert done.returncode == 1 and "could not be downloaded" in done.stderr
    assert done.stderr.rstrip().endswith(str(sealed / ".cache/neuro-decisions/all-MiniLM-L6-v2"))
    assert found(billing, "--mode", "hybrid", env=offline) == [RATIONALE]  # a list needs no model


class WrongFiles(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for header in (("Content-Length", "5"), ("ETag", '"a"'), ("X-Repo-Commit", "a" * 40)):
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"wrong")


def test_a_download_that_is_not_the_model_is_not_kept(billing, tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), WrongFiles) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {MODEL: str(tmp_path / "m"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        done = billing.cli("query", BILLS, "--mode", "semantic", env=env, check=False)
        hub.shutdown()
    assert done.returncode == 1 and "wrong checksum" in done.stderr
    assert list((tmp_path / "m").iterdir()) == []


def test_without_the_extra_only_search_by_meaning_is_refused(billing):
    hidden = "import sys; sys.modules.update(onnxruntime=None, numpy=None); "
    program = (sys.executable, "-c", hidden + "from neuro_decisions.cli import main; main()")
    done = billing.run(*program, "query", BILLS, "--mode", "hybrid", check=False)
    assert done.returncode == 1 and "pip install '.[semantic]'" in done.stderr
    assert "roundFee" in billing.run(*program, "query", "invoices").stdout


def test_filters_apply_before_the_words_are_loosened_and_loose_matches_say_so(billing):
    billing.cli("add", "Round invoices in the browser", "--status", "proposed")
    (loose,) = billing.json("query", "round invoices browser")
    assert (loose["rationale"], loose["loose"]) == (RATIONALE, True)
    assert "[loose]" in billing.cli("query", "round invoices browser").stdout
    (exact,) = billing.json("query", "round invoices browser", "--status", "ALL")
    assert (exact["status"], exact.get("loose")) == ("PROPOSED", None)


ROUNDING = "round the fee once on the invoice total, and not on every line"
PHONES = "add a phone line for each customer, and a way to total the calls they make"


def test_a_hook_confirms_by_meaning_but_never_downloads_or_makes_vectors(shop, model, tmp_path):
    def consulted(text, **env):
        event = json.dumps({"prompt": text})
        done = shop.run(HOOK, input=event, env=env | {"PYTHONPROFILEIMPORTTIME": "1"})
        return RATIONALE in said(done.stdout), "onnxruntime" in done.stderr

    assert consulted(ROUNDING, **{MODEL: str(tmp_path / "none")}) == (True, False)
    assert not (tmp_path / "none").exists()
    shop.cli("init", "--model")
    assert consulted(ROUNDING) == consulted(PHONES) == (True, False)
    assert vectors(shop) == []
    shop.cli("scan", "--wait")
    assert consulted(ROUNDING) == (True, True)
    assert consulted(PHONES) == (False, True)
    assert consulted("how is mail sent to customers?") == (False, False)
    shop.git("config", "decisions.recall", "words")
    assert consulted(ROUNDING) == (True, False)


def test_with_a_damaged_model_words_answer_alone(shop, model, tmp_path):
    shop.cli("init", "--model")
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / "onnx/model_quantized.onnx").write_bytes(b"half")
    done = shop.cli("why", ROUNDING, env={MODEL: str(copy)})
    assert RATIONALE in done.stdout
    assert "is damaged" in done.stderr
    assert "is damaged" in shop.cli("scan", "--wait", env={MODEL: str(copy)}).stderr


def test_init_offers_the_model_and_does_not_fetch_it_unasked(billing, tmp_path):
    env = {MODEL: str(tmp_path / "none")}
    assert "init --model" in billing.cli("init", env=env).stderr
    assert billing.cli("init", "--no-model", env=env).stderr == ""
    assert not (tmp_path / "none").exists()
