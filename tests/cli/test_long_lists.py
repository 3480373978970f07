"""`list` and `review` grade no more than their reader has asked for, and keep their order."""

import contextlib
import os
import re
import sqlite3
import subprocess
import sys

import pytest

LINES = "".join(f"value_{n} = {n}\n" for n in range(10))
LATER = {"direct": "other = 1\n", "partial": LINES.replace("= 3", "= 4")}
DRIFTS = {3: "direct", 20: "partial", 60: "direct", 165: "partial", 170: "direct"}  # by age
COUNT = 180
# So that it reads no further than it must, however quick the machine.
HASTY = """
from neuro_decisions.cli import main
from neuro_decisions.cli.commands import review
review._SECONDS_TO_COUNT = 0
main()
"""


@pytest.fixture
def long(repo):
    def commit(time, message, files):
        who = f"committer A <a@example.com> {1772355600 + time} +0000"
        inline = (f"M 100644 inline {path}\ndata <<.\n{text}.\n" for path, text in files.items())
        return f"commit refs/heads/main\n{who}\ndata <<.\n{message}\n.\n{''.join(inline)}"

    ages = range(COUNT)
    made = [commit(-n, f"x\n\nDecision: rule {n}", {f"f{n}.py": LINES}) for n in reversed(ages)]
    later = {f"f{n}.py": LATER.get(DRIFTS.get(n), f"{LINES}x = 1\n") for n in ages}
    repo.git("fast-import", "--quiet", input="".join([*made, commit(1, "later", later)]))
    return repo


def graded(repo):
    with contextlib.closing(sqlite3.connect(repo.path / ".git/neuro-decisions/cache.db")) as db:
        return db.execute("SELECT count(*) FROM cache WHERE key LIKE 'grade%'").fetchone()[0]


def review(repo, *options, answers):
    return repo.run(sys.executable, "-c", HASTY, "review", *options, input=answers).stdout


def items(text):
    return [int(age) for age in re.findall(r"(?m)^    rule (\d+)$", text)]


def test_a_list_whose_reader_has_left_grades_no_further(long):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        ["neuro-decisions", "list"], cwd=long.path, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.stderr, graded(long)) == (b"", 50)


@pytest.mark.parametrize(
    "options",
    [(), ("--limit", "70"), ("rule",), ("rule of nothing else",), ("--path", "f17?.py")],
)
def test_a_list_in_pages_is_the_list_as_json(long, options):
    lines = long.cli("query", *options).stdout.splitlines()
    assert lines
    assert [(*line.split()[:2], "[loose]" in line) for line in lines] == [
        (d["id"], f"STALE:{d['stale']['drift']}", "loose" in d)
        for d in long.json("query", *options)
    ]
    assert len({re.search(r"\d{4}-", line[12:]).start() for line in lines}) == 1


def test_review_starts_before_all_is_graded_and_says_so(long):
    text = review(long, answers="s\nh\nu\ns\ns\ny\ns\ns\nq\n")
    assert text.startswith(
        "50 decisions to review: 1 direct, 1 partial, 48 incidental. "
        "Not looked at yet: 130 older decisions.\n\n[1/50+]"
    )
    assert items(text) == [3, 60, 170, 60, 170, 20, 165, 0]
    assert "Go on to the rest (2 partial, 175 incidental)?" in text
    assert "[4/180]" in text


def test_a_review_that_nobody_answers_still_lists_the_whole_queue(long):
    listed = re.findall(r"(?m)^(\w{12})  STALE:", review(long, answers=""))
    assert listed == [decision["id"] for decision in long.json("review")]


def test_the_worst_few_are_found_without_grading_the_rest(long):
    assert [d["rationale"] for d in long.json("review", "--limit", "1")] == ["rule 3"]
    assert graded(long) == 50
    assert items(review(long, "--limit", "4", answers="s\n" * 9)) == [3, 60, 170, 20]
    assert items(review(long, "--drift", "partial", answers="s\n" * 9)) == [20, 165]
