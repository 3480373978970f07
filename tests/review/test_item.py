"""What one item of `review` shows, and that it fits a screen."""

import re

import pytest

SCREEN = 40


def numbered(name, count, value=0):
    return "".join(f"{name}_{n} = compute({n}, {value})\n" for n in range(count))


def item(repo, answers="q\n"):
    text = repo.cli(
        "review", "--drift=direct", "--drift=partial", "--drift=incidental", input=answers
    )
    return text.stdout[: text.stdout.rindex("[q]uit?")]


def marked(text, symbol=">"):
    return re.findall(rf"(?m)^{re.escape(symbol)} +\d+ (.*)", text)


def test_its_own_line_is_shown_however_much_else_changed_before_it(repo):
    repo.commit("start", {"a.py": numbered("other", 500)})
    repo.commit("x\n\nDecision: wait a minute", {"a.py": numbered("other", 500) + "wait = 60\n"})
    repo.commit("hurry", {"a.py": numbered("other", 500, 1) + "wait = 5\n"})
    text = item(repo)
    assert marked(text) == ["-wait = 60"] and "501 +wait = 5" in text
    assert text.index("-wait = 60") < text.index("A. Dev: hurry")
    assert text.count("\n") < SCREEN
    assert "-other_0 = " in item(repo, "d\nq\n")


def test_it_opens_with_the_prose_of_its_commit_and_the_whole_record_has_the_rest(repo):
    prose = "The gateway restarts slowly.\n\n" + "We measured it. " * 200 + "That was all."
    repo.commit(f"Wait\n\n{prose}\n\nConstraint: no polling", {"a.py": "wait = 60\n"})
    repo.commit("hurry", {"a.py": "wait = 5\n"})
    text = item(repo)
    assert re.search(r"Context: +The gateway restarts slowly. We measured .*…\n", text)
    assert marked(text) == ["-wait = 60"] and "That was all." not in text
    assert re.search(r"Context: +The gateway restarts slowly.\n +We measured", item(repo, "d\nq\n"))


def test_its_tests_are_marked_only_while_its_code_is_intact(repo):
    files = {"a.py": "wait = 60\n", "tests/test_a.py": "assert wait == 60\n"}
    repo.commit("x\n\nDecision: wait a minute", files)
    repo.commit("loosen", {"tests/test_a.py": "assert wait\n"})
    assert marked(item(repo)) == ["-assert wait == 60"]
    repo.commit("hurry", {"a.py": "wait = 5\n"})
    assert marked(item(repo)) == ["-wait = 60"]


def test_the_commits_named_are_those_that_changed_its_lines(repo):
    repo.commit("start", {"a.py": "first = 1\n"})
    repo.commit("x\n\nDecision: wait a minute", {"a.py": "first = 1\nwait = f(60)\n"})
    repo.commit("reformat", {"a.py": "first = 1\nwait = f(\n    60,\n)\n"})
    repo.git("mv", "a.py", "b.py")
    repo.commit("rename")
    repo.git("switch", "-qc", "side")
    guilty = repo.commit("hurry", {"b.py": "first = 1\nwait = f(5)\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "-qm", "merge", "side")
    for n in range(2, 8):
        repo.commit("bystander", {"b.py": f"first = {n}\nwait = f(5)\n"})
    text = item(repo)
    assert re.findall(r"(\w{7}) \S+ A. Dev: (.*)", text) == [(guilty[:7], "hurry")]
    assert "and 7 more commits to its files" in text


def test_of_many_changed_lines_it_shows_those_that_speak_of_the_decision(repo):
    files = {f"f{n}.py": numbered(f"f{n}", 30) for n in range(30)}
    files["big.py"] = numbered("a", 200) + "retry_limit = 3\n" + numbered("b", 200)
    lists = "".join(f"Rejected: way {n} | {'slow ' * 200}\nConstraint: c{n}\n" for n in range(30))
    repo.commit(f"x\n\nDecision: the retry limit is low\n{lists}", files)
    for turn in range(1, 6):
        repo.commit(f"rewrite {turn}", dict.fromkeys(files, numbered("new", 100, turn)))
    text = item(repo)
    assert text.count("\n") < SCREEN
    assert "-retry_limit = 3" in marked(text) and "+new_0" in text
    assert f"> marks {len(marked(text))} of its 1,301 own changed lines" in text
    assert re.search(r"c\d \(and \d+ more\)", text)


def test_after_a_restore_it_shows_only_what_changed_since(repo):
    repo.commit("x\n\nDecision: wait", {"a.py": "wait = 60\n"})
    repo.commit("first", {"a.py": "wait = 50\n"})
    repo.cli("restore", repo.only()["id"])
    repo.commit("second", {"a.py": "wait = 5\n"})
    text = item(repo)
    assert marked(text) == ["-wait = 50"]
    assert re.findall(r"A. Dev: (.*)", text) == ["second"]


def test_a_long_line_is_cut_around_what_changed_in_it(repo):
    line = f"options = [{', '.join(f'o{n}' for n in range(300))}]\n"
    repo.commit("x\n\nDecision: all options", {"a.py": line})
    repo.commit("swap", {"a.py": line.replace("o150,", "swapped,")})
    text = item(repo)
    assert "o149, o150" in text and "o149, swapped" in text
    assert max(map(len, text.split("\n"))) < 200


def test_with_its_lines_intact_nothing_is_marked_and_the_change_is_shown(repo):
    repo.commit("x\n\nDecision: wait", {"a.py": "wait = 60\n"})
    repo.commit("more", {"a.py": "wait = 60\n" + numbered("other", 300)})
    text = item(repo)
    assert "+other_0" in text and "A. Dev: more" in text
    assert marked(text) == [] and text.count("\n") < SCREEN


@pytest.mark.parametrize(
    ("name", "old", "new", "note"),
    [("a.py", "wait = 60\n", None, "deleted"), ("a.png", b"\0\0\1" * 9, b"\0\0\2" * 9, "not text")],
)
def test_a_file_that_is_gone_or_has_no_lines_says_so(repo, name, old, new, note):
    repo.commit("x\n\nDecision: this file", {name: old})
    repo.commit("later", {name: new})
    text = item(repo)
    assert f"{name} ({note})" in text and "A. Dev: later" in text


def test_nothing_from_the_repository_reaches_the_terminal_as_a_control(repo):
    evil = "\x1b[2J\r\u202e"
    repo.commit(f"x\n\nDecision: a{evil}b\nRejected: c{evil}d", {"\x1b[2J.py": f"a = '{evil}'\n"})
    repo.commit(f"e{evil}f", {"\x1b[2J.py": "a = 2\n"}, env={"GIT_AUTHOR_NAME": "g\x1b[2Jh"})
    text = item(repo)
    assert text.count("\\x1b[2J") == 6 and text.replace("\n", "").isprintable()
