"""A git hook does a bounded amount of work, says what it can, and leaves the stores sound."""

import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.drift import line_marks
from support.drifting import DECIDE, drift, numbered

HOOK = """
import re, subprocess, sys, time
from neuro_decisions.upkeep import hook_limits

hook_limits.enforce(time.monotonic() + {seconds}, lambda: print("cut", flush=True) or 3)
{work}
print("finished")
"""
HOARD = "import time; kept = b'x' * (200 << 20); time.sleep(60)"
ENDLESS = {
    "python": (0.2, "while True: pass"),
    "a regular expression": (0.2, "re.match('(a*)*b', 'a' * 100)"),
    "a wait for a child": (0.2, "subprocess.Popen('cat', stdin=-1, stdout=-1).stdout.read()"),
    "memory": (600, "kept = [b'x' * 100_000 + b'%d' % n for n in range(8000)]"),
    "a child's memory": (600, f"subprocess.run([sys.executable, '-c', {HOARD!r}])"),
}
LONG = "".join(f"def rate_{n}():\n    return tariff_of_zone({n})\n\n\n" for n in range(5000))


def commit(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    return repo.run("git", "commit", "-qm", "edit").stderr


@pytest.mark.parametrize("kind", ENDLESS)
def test_the_limit_interrupts(repo, kind):
    seconds, work = ENDLESS[kind]
    done = repo.run(sys.executable, "-c", HOOK.format(seconds=seconds, work=work), check=False)
    assert (done.returncode, done.stdout) == (3, "cut\n")


def test_a_pack_that_a_child_has_mapped_is_not_counted(repo):
    with (repo.path / "pack").open("wb") as pack:
        pack.truncate(200 << 20)
    reader = (
        "import mmap, time; file = open('pack', 'r+b'); mapped = mmap.mmap(file.fileno(), 0); "
        "mapped[::4096]; time.sleep(0.2)"
    )
    script = HOOK.format(seconds=600, work=f"subprocess.run([sys.executable, '-c', {reader!r}])")
    assert repo.run(sys.executable, "-c", script).stdout == "finished\n"


def test_an_answer_that_has_begun_is_not_interrupted(repo):
    script = HOOK.format(seconds=0.5, work="hook_limits.lift(); time.sleep(0.6)")
    assert repo.run(sys.executable, "-c", script).stdout == "finished\n"


def test_a_large_file_is_counted_at_once_and_graded_later(repo):
    rows = "".join(f"{n},{'x' * 1000}\n" for n in range(5000))
    repo.commit(f"{DECIDE}Subjects: `rates.csv`\n", {"rates.csv": rows})
    repo.cli("init-hook")
    assert commit(repo, {"rates.csv": f"-{rows}"}) == "neuro-decisions: 1 decision is now STALE.\n"
    assert drift(repo) == ("partial", "1 of its lines is gone")


def test_a_file_with_too_many_lines_is_never_compared(repo):
    repo.commit(DECIDE, {"table.txt": "1\n" * 2_000_001})
    repo.commit("edit", {"table.txt": "2\n" * 2_000_001})
    assert drift(repo) == ("direct", "table.txt changed, and is too large to compare")
    assert "not text" not in repo.cli("show", repo.only()["id"]).stdout
    assert "too large to read by lines" in repo.cli("why", "table.txt:1", check=False).stderr


def test_in_a_long_file_it_names_whose_line_changed_and_leaves_the_grade(repo):
    repo.commit("start", {"a.py": LONG})
    text = LONG
    for n in range(1, 6):
        text = text.replace(f"zone({n}00)", f"zone({n}00, rounded=True)")
        repo.commit(f"x\n\nDecision: zone {n} is rounded\n", {"a.py": text})
    repo.cli("init-hook")
    repo.decisions()
    said = commit(repo, {"a.py": text.replace("200, rounded=True", "200")})
    assert '"zone 2 is rounded" (a line that it wrote has changed)' in said
    assert said.count("is rounded") == 1
    grades = {each["rationale"]: each["stale"]["drift"] for each in repo.decisions()}
    assert [name for name in grades if grades[name] == "direct"] == ["zone 2 is rounded"]


def test_a_hook_that_is_cut_short_says_what_went_stale_and_harms_nothing(repo, tmp_path):
    repo.commit(DECIDE, {"a.py": numbered(5)})
    repo.cli("init-hook")
    repo.cli("scan")
    # Stands for any work that would not end: the hook loads this only to measure a file.
    stall = "import sys, time\nsys.addaudithook(lambda event, about: event == 'import'"
    stall += " and about[0].endswith('drift.measurer') and time.sleep(600))\n"
    (tmp_path / "sitecustomize.py").write_text(stall)
    repo.write({"a.py": numbered(5, changed=range(5))})
    env = {"PYTHONPATH": str(tmp_path), "NEURO_DECISIONS_HOOK_SECONDS": "3"}
    done = repo.run("git", "commit", "-qam", "edit", env=env)
    assert done.stderr == "neuro-decisions: 1 decision is now STALE.\n"
    assert drift(repo)[0] == "direct"
    assert repo.json("doctor")["ok"]


def test_a_long_first_scan_is_not_made_in_a_hook(repo):
    repo.commit(DECIDE, {"a.py": numbered(5)})
    repo.cli("init-hook")
    empty = "commit refs/heads/main\ncommitter A <a@b> 1 +0000\ndata 0\n"
    repo.git("fast-import", "--quiet", input=f"{empty}from refs/heads/main^0\n{empty * 100}")
    for stored in repo.path.glob(".git/neuro-decisions/index.db*"):
        stored.unlink()
    assert commit(repo, {"a.py": numbered(5, changed=[1])}) == ""
    assert not (repo.path / ".git/neuro-decisions/index.db").exists()
    assert repo.only()["status"] == "STALE"


TEXTS = st.lists(st.sampled_from([b"a", b" b", b"c\r", b"", b"", b" "]), max_size=20).map(
    b"\n".join
)


@given(TEXTS, TEXTS)
def test_a_fingerprint_by_paragraphs_is_that_of_all_the_lines(old, new):
    def counted(source):
        singles, pairs = line_marks.checksums(source.split())
        return Counter(singles + pairs)

    assert line_marks.marks_of(line_marks.fingerprint(old, new)) == set(counted(new) - counted(old))
