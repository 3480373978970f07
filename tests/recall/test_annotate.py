import json
import os
import shutil

import pytest

from support.adr_samples import with_fields

ODD = ["src/a b.py", "src/café.py", *(["src/a:1:b.py", 'src/q"\t.py'] if os.name != "nt" else [])]


@pytest.fixture
def governed(repo):
    files = dict.fromkeys([*ODD, "src/pay/card.py", "README"], "first\nneedle: 1\n")
    files["adr/0001-a.md"] = with_fields("Broad", areas="src/**")
    files["adr/0002-b.md"] = with_fields("Narrow", areas="src/pay/**", overrides=1)
    files["adr/0003-c.md"] = with_fields("Retired", areas="src/**", status="deprecated")
    repo.commit("add", files)
    return repo


def titles(hits):
    return {hit["path"]: [one["title"] for one in hit["governed_by"]] for hit in hits}


def test_paths_are_read_from_the_current_folder_whether_or_not_they_exist(governed):
    hits = governed.json("annotate", "pay/card.py", "later.py", "../README", "/else", cwd="src")
    expected = {"pay/card.py": ["Narrow"], "later.py": ["Broad"], "../README": [], "/else": []}
    assert titles(hits) == expected
    (one,) = hits[0]["governed_by"]
    assert (one["uri"], one["status"]) == (f"decision://{one['id']}", "ACTIVE")


@pytest.mark.parametrize(
    "options", [[], ["-z"], ["-C1"], ["--color=always"], ["--column"], ["HEAD"]]
)
def test_every_form_of_git_grep_is_read(governed, options):
    before, after = ([], options) if options == ["HEAD"] else (options, [])
    hits = governed.json("annotate", input=governed.git("grep", "-n", *before, "needle", *after))
    expected = {"README": [], "src/pay/card.py": ["Narrow"]} | {path: ["Broad"] for path in ODD}
    assert titles(hits) == expected
    assert [hit["line"] for hit in hits] == [2] * len(expected)


def test_text_comes_out_line_for_line(governed):
    search = governed.git("grep", "-n", "-C1", "needle", "README", "src/pay")
    narrow = governed.json("show", "ADR-2")["id"]
    remark = f"\tgoverned_by: decision://{narrow} Narrow [ACTIVE]\n"
    assert governed.cli("annotate", input=search).stdout == search + remark


def test_a_list_of_paths_may_end_each_with_a_nul(governed):
    hits = governed.json("annotate", input=governed.git("ls-files", "-z", "src"))
    assert sorted(titles(hits)) == sorted([*ODD, "src/pay/card.py"])


@pytest.mark.skipif(not shutil.which("rg"), reason="needs ripgrep")
def test_ripgrep_events_pass_through_with_one_field_more(governed):
    search = governed.run("rg", "--json", "-C1", "needle", "./src/pay").stdout
    events = list(map(json.loads, governed.cli("annotate", input=search).stdout.splitlines()))
    (match,) = (event for event in events if event["type"] == "match")
    assert [one["title"] for one in match.pop("governed_by")] == ["Narrow"]
    assert events == list(map(json.loads, search.splitlines()))


def test_no_hits_is_an_empty_answer_and_a_broken_event_an_error(governed):
    assert governed.json("annotate", input="") == []
    done = governed.cli("annotate", input='{"type": "match", "data": {}}', check=False)
    assert done.returncode == 1 and "line 1 is not a match" in done.stderr


def test_a_match_in_a_binary_file_is_a_hit(repo):
    repo.commit("logo\n\nDecision: one logo, because of size", {"logo.bin": b"\0brand"})
    (hit,) = repo.json("annotate", input=repo.git("grep", "-n", "brand"))
    assert (hit["path"], len(hit["governed_by"])) == ("logo.bin", 1)
