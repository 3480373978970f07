"""A source file with something odd in one string is read like any other."""

import pytest

from support.drifting import DECIDE, after, drift

MESSAGE = f"{DECIDE}Subjects: fee\n"
FEE = "function fee(x) {\n  return Math.round(x);\n}\n"
ODD = {
    "nul": "\0",
    "image": "data:image/png;base64," + "iVBORw0K" * 2500,
    "drawing": "data:image/svg+xml," + "<path d='M0 0'/> " * 2000,
    "over a megabyte": "data:font/woff2;base64," + "d09GMgAB" * 150_000,
}


@pytest.mark.parametrize("kind", ODD)
def test_its_subject_is_told_from_the_rest(repo, kind):
    text = f'const ODD = "{ODD[kind]}";\n{FEE}'
    later = {"a.js": f"{text}const other = 1;\n"}
    assert after(repo, {"a.js": text}, later, message=MESSAGE) == (
        "incidental",
        "its own lines are intact",
    )
    commit = repo.commit("floor", {"a.js": text.replace("round", "floor")})
    assert drift(repo) == ("direct", f"`fee` was rewritten in {commit[:7]}")


def test_an_empty_commit_finds_its_subject_in_a_file_with_a_nul(repo):
    text = FEE.replace("(x);", '(x) + "\0";')
    later = {"a.js": text.replace("\0", " ")}
    assert after(repo, {}, later, {"a.js": text}, MESSAGE)[0] == "direct"


def test_a_minified_file_with_an_image_is_still_generated(repo):
    text = f'var a="{ODD["image"]}";' + "var b=1;" * 2000
    found = after(repo, {"a.js": text}, {"a.js": text.replace("1", "2")})
    assert found == ("incidental", "only lockfiles, changelogs or generated files changed")
