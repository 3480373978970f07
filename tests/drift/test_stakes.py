"""A grade follows what the decision is about, and not what shared its commit."""

import pytest

from support.drifting import DECIDE, after, drift, numbered

SEND = "def send():\n    return 0\n"
ABOUT_SEND = f"{DECIDE}Subjects: send\n"


@pytest.mark.parametrize("message", [DECIDE, ABOUT_SEND])
@pytest.mark.parametrize(
    "path", ["test_pay.py", "src/__tests__/pay.ts", "pay_test.go", "README.md"]
)
def test_rewriting_its_tests_or_its_docs_is_partial(repo, path, message):
    decided = {"pay.py": SEND, path: numbered(30)}
    assert after(repo, decided, {path: "other\n"}, message=message)[0] == "partial"


def test_rewriting_the_tests_inside_a_rust_file_is_partial(repo):
    code = "fn send() -> u8 {\n    0\n}\n"
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn sends() {\n        go();\n    }\n}\n"
    assert after(repo, {"a.rs": code + tests}, {"a.rs": code}) == (
        "partial",
        "7 lines of its tests are gone",
    )


def test_a_decision_that_wrote_only_tests_is_about_them(repo):
    assert after(repo, {"test_a.py": numbered(4)}, {"test_a.py": "pass\n"})[0] == "direct"


def test_a_mock_with_a_subjects_name_is_not_the_subject(repo):
    decided = {"pay.py": SEND, "test_pay.py": SEND}
    later = {"test_pay.py": SEND.replace("0", "1")}
    assert after(repo, decided, later, message=ABOUT_SEND)[0] == "partial"


@pytest.mark.parametrize("later", [numbered(30, range(30)), None])
def test_a_file_that_only_shared_the_commit_is_not_direct_and_passes_the_gate(repo, later):
    decided = {"pay.py": SEND, "other.py": numbered(30)}
    assert after(repo, decided, {"other.py": later}, message=ABOUT_SEND)[0] == "partial"
    assert repo.cli("check", "HEAD^!", "--fail-on", "direct", check=False).returncode == 0


def test_a_caller_that_stops_using_the_subject_is_direct(repo):
    decided = {"pay.py": SEND, "shop.py": "def buy():\n    return send()\n"}
    later = {"shop.py": "def buy():\n    return post(again=True)\n"}
    assert after(repo, decided, later, message=ABOUT_SEND)[0] == "direct"


def test_tests_do_not_dilute_the_share(repo):
    decided = {"a.py": numbered(2), "test_a.py": numbered(200)}
    assert after(repo, decided, {"a.py": numbered(2, [0])}) == (
        "direct",
        "1 of its 2 lines is gone",
    )


def checksums(digit):
    return "".join(f'sum_{n} = "{f"{digit}{n:x}" * 32}"\n' for n in range(16))


def versions(digit):
    return "".join(f'<Version id="a{n}">1.{digit}.0</Version>\n' for n in range(16))


def notes(digit):
    return "".join(f"- fixes {digit} and {n}\n" for n in range(40))


def records(digit):
    return "".join(f'{{"run": {n}, "score": {digit}}}\n' for n in range(40))


ROUTINE = {
    "sums.py": checksums,
    "build.xml": versions,
    "package.json": lambda digit: f'{{\n  "version": "1.{digit}.0"\n}}\n',
    "SHA256SUMS": checksums,
    "RELEASE_NOTES.md": notes,
    "docs/releases/v1.md": notes,
    "runs.jsonl": records,
    "data/runs.json": records,
    "rates.csv": records,
}


def test_checksums_versions_release_notes_and_data_neither_raise_nor_dilute(repo):
    decided, later = ({path: write(n) for path, write in ROUTINE.items()} for n in (1, 2))
    assert after(repo, {"a.py": numbered(2), **decided}, later)[0] == "incidental"
    repo.commit("change", {"a.py": numbered(2, [0])})
    assert drift(repo) == ("direct", "1 of its 2 lines is gone")


def test_a_release_that_only_set_its_version_is_not_put_in_doubt_by_the_next(repo):
    files = ({"a.py": f'__version__ = "1.{n}.0"\n'} for n in (2, 3, 1))
    assert after(repo, *files)[0] == "incidental"


def test_a_decision_that_only_pinned_a_dependency_is_about_that_version(repo):
    files = ({"requirements.txt": f"flask\nurllib3=={v}\n"} for v in ("1.26.0", "2.1.0", "2.0.0"))
    assert after(repo, *files)[0] == "direct"


def test_a_data_file_counts_when_it_is_a_subject(repo):
    files = {"rates.csv": records(1), "a.py": SEND}, {"rates.csv": records(2)}
    assert after(repo, *files, message=f"{DECIDE}Subjects: rates.csv\n")[0] == "direct"


@pytest.mark.parametrize(
    ("path", "opening", "added", "rest"),
    [
        ("a.py", "def quoted(text):\n", "    return False\n", "    return text[0] in QUOTES\n"),
        ("a.py", "def pay(order):\n    charge(order)\n", "    charge(order)\n", ""),
        ("a.py", "def pay(order):\n", "    from fakes import charge\n", "    charge(order)\n"),
        ("a.ts", "function ok(a) {\n", "  if (a) return true;\n", "  return check(a);\n}\n"),
        ("a.go", "func Ok() bool {\n", "\treturn true\n", "\treturn check()\n}\n"),
        ("a.c", "int ok(void)\n{\n", "    return 1;\n", "    return check();\n}\n"),
        ("a.js", "function ok(a) {\n  start(a);\n", "return true;\n", "  return check(a);\n}\n"),
        ("a.yaml", "retry:\n  limit: 0\n", "  forever: true\n", "name: pay\n"),
        ("a.toml", "[retry]\nlimit = 0\n", "forever = true\n", ""),
    ],
)
def test_a_line_added_inside_a_definition_that_it_wrote_is_partial(
    repo, path, opening, added, rest
):
    found = after(repo, {path: opening + rest}, {path: opening + added + rest})
    assert found == ("partial", "1 line was added inside its code")


def test_a_definition_added_beside_its_own_or_a_comment_inside_is_incidental(repo):
    later = "def first():\n    pass\n" + SEND.replace(":\n", ":\n    # never\n") + "last = 1\n"
    assert after(repo, {"a.py": SEND}, {"a.py": later})[0] == "incidental"


def test_lines_that_were_only_extended_are_partial(repo):
    old = 'PROVIDERS = ["codex", "gemini", "cursor"]\n'
    found = after(repo, {"a.py": old}, {"a.py": old.replace("]", ', "grok"]')})
    assert found == ("partial", "1 of its lines was edited")


def test_in_a_longer_stretch_a_reworded_line_counts_for_less_than_a_lost_one(repo):
    def calls(name, count=20):
        lines = (f'{name if n < 5 else "run"}(session, "step_{n}", quiet)\n' for n in range(count))
        return {"a.py": "".join(lines)}

    assert after(repo, calls("run"), calls("start")) == ("partial", "5 of its lines were edited")
    repo.commit("cut", calls("run", 15))
    assert drift(repo) == ("direct", "5 of its 20 lines are gone")


def test_lines_whose_words_were_only_regrouped_are_partial(repo):
    old = "".join(f"size_{n} = measure(box_{n})\n" for n in range(4))
    new = "".join(f"size_{n}, " for n in range(4)) + "= map(\nmeasure,\n[\n"
    new += "".join(f"    box_{n},\n" for n in range(4)) + "])\n"
    rest = numbered(10)
    assert after(repo, {"a.py": rest + old}, {"a.py": rest + new})[0] == "partial"
