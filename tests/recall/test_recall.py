"""What `why` and `query` find, what they leave alone, and in what order."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.recall.why import why
from neuro_decisions.search.query import query
from support.repos import FEES

DECISIONS = {
    "fee": ("Subjects: `roundFee`", "src/fees.txt"),
    "table": ("Subjects: Sheet.transform", "src/db/index.txt"),
    "rust": ("Subjects: `Pool::acquire`", "src/net/index.txt"),
    "german": ("Subjects: größeBerechnen", "a.txt"),
    "japanese": ("Subjects: 手数料計算", "b.txt"),
    "return `None` for an empty `table`": ("", "c.txt"),
    "retry_budget is fixed": ("", "d.txt"),
    "`setUp` leaves __tests__ and index.ts to `npm run build`": ("", "f.txt"),
    "`build` calls `read` on each `file`, and is `OK`": ("", "g.txt"),
    "others": ("Subjects: Enum.sort/2, GET /api/users, retry policy, Reply.json()", "h.txt"),
    "marked": ("Subjects: `__init__`, `docs/`, `lib/mail/index.ts`", "i.txt"),
    **{f"sharedWord on GitHub {n}": ("", f"e{n}.txt") for n in range(6)},
}
QUESTIONS = {
    "fee": [
        "round_fee is odd",
        "ROUND_FEE",
        "is round-fee used?",
        "see src/fees.txt",
        "fix fees.txt.",
        "src/fees.txt...why?",
        "at /home/runner/work/shop/src/fees.txt:3",
        "https://example.com/shop/blob/main/src/fees.txt#L3",
    ],
    "table": ["Sheet::transform", "call transform() here", "`transform` it", "Sheet#transform"],
    "rust": ["Pool.acquire blocks", "pool->acquire()"],
    "german": ["warum größe_berechnen?"],
    "japanese": ["なぜ手数料計算は行ごとですか"],
    "return `None` for an empty `table`": ["why is `table` empty", "table"],
    "retry_budget is fixed": ["raise retryBudget"],
    "`setUp` leaves __tests__ and index.ts to `npm run build`": ["see __tests__", "is setUp slow"],
    "others": ["use Enum.sort", "the /api/users route", "raise retry_policy", "call res.json()"],
    "marked": ["in __init__ we", "edit mail/index.ts"],
}
SILENT = [
    *("round it", "roundFeeCache", "transform the data", "Other.transform", "open index.txt"),
    *("continue", "fix the tests and commit", "none of the tests pass", "table of contents"),
    *("push it to GitHub", "change sharedWord please", " "),
    *("finish the setup", "run `npm run build`", "OK go", "well...read it", "1.read it"),
    *(
        "delete the file(s)",
        '"None of it works"',
        "git init",
        "update the docs",
        "edit ui/index.ts",
    ),
    *("mail me at read@build.com", "at /app/node_modules/shop/src/fees.txt"),
]


def found(repo, *arguments):
    return [decision["rationale"] for decision in repo.json(*arguments)]


def test_why_matches_whole_names_and_files_and_nothing_else(repo):
    for rationale, (subjects, path) in DECISIONS.items():
        repo.commit(f"x\n\nDecision: {rationale}\n{subjects}", {path: "1"})
    repo.git("config", "decisions.recall", "names")
    expected = {question: [one] for one, asked in QUESTIONS.items() for question in asked}
    expected |= {question: [] for question in SILENT}
    assert {question: found(repo, "why", question) for question in expected} == expected


def test_a_stated_subject_ranks_over_a_definition_and_that_over_a_file(repo):
    repo.commit("x\n\nDecision: stated\nSubjects: roundFee", {"other": "1"})
    repo.commit("x\n\nDecision: defined", {"src/fees.ts": FEES})
    repo.commit("x\n\nDecision: filed", {"src/fees.ts": f"{FEES}\nconst more = 1;\n"})
    assert found(repo, "why", "roundFee in src/fees.ts") == ["stated", "defined", "filed"]
    said = repo.cli("why", "roundFee", "--explain").stdout
    assert "Matched: its commit changed the definition of roundFee" in said


def test_rare_ranks_over_common_then_intact_over_rewritten_then_new_over_old(repo):
    repo.commit("x\n\nDecision: rare\nSubjects: rareName", {"rare": "1\n"})
    for name in ("old", "new", "incidental", "direct"):
        repo.commit(f"x\n\nDecision: {name}\nSubjects: commonName", {name: "its own line\n"})
    repo.commit("edit", {"incidental": "its own line\nmore\n", "direct": "other\n", "rare": "2\n"})
    expected = ["rare", "new", "old", "incidental", "direct"]
    assert found(repo, "why", "commonName and rareName") == expected


def test_an_ordinary_word_that_many_commits_define_recalls_nothing(repo):
    for n in range(6):
        repo.commit(f"x\n\nDecision: script {n}", {f"s{n}.py": "def main():\n    pass\n"})
    assert found(repo, "why", "merge it into `main`") == []
    assert len(found(repo, "why", "main")) == 6


def test_why_shows_ten_and_counts_the_rest(repo):
    repo.commit("x\n\n" + "".join(f"Decision: d{n}\n" for n in range(13)), {"src/a.txt": "1"})
    assert "3 more decisions" in repo.cli("why", "src/a.txt").stdout
    assert len(found(repo, "why", "src/a.txt")) == 10
    assert len(found(repo, "why", "src", "--limit", "12")) == 12


def test_definitions_are_found_before_the_background_has_read_them(repo):
    files = {f"m{n}.py": f"def step_{n}():\n    return {n}\n" for n in range(60)}
    repo.commit("x\n\nDecision: many steps", files)
    assert found(repo, "why", "what is step_7 for?") == ["many steps"]


def test_query_stems_splits_names_and_takes_statuses(billing):
    billing.commit("x\n\nDecision: 手数料は行ごとに丸める\nDecision: emails are queued")
    for text, count in (
        ("invoice running", 1),
        ("fee", 1),
        ("ledg*", 1),
        ("手数料", 1),
        ("x y", 0),
    ):
        assert len(billing.json("query", text)) == count, text
    (queued,) = billing.json("query", "queue")
    billing.cli("invalidate", queued["id"], "--reason", "no")
    assert found(billing, "query", "queue") == []
    assert found(billing, "query", "queue", "--status", "invalidated") == ["emails are queued"]
    assert len(found(billing, "list", "--status", "ALL", "--limit", "2")) == 2


SYNTAX = [
    '"',
    "*",
    "(",
    ")",
    " AND ",
    " NEAR(",
    ":",
    "^",
    "-",
    "{",
    "\0",
    "\udcff",
    "/",
    "..",
    ":1",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*SYNTAX, "roundFee"]) | st.text(max_size=4)).map("".join))
def test_any_text_is_a_valid_question(billing, text):
    with open_workspace(locate(str(billing.path))) as ws:
        assert len(query(ws, text)) <= 1
        assert len(why(ws, text).matches) <= 1
