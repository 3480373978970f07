"""Which commit a revert means, in the words of each forge and convention."""

import pytest

from neuro_decisions.model.identity import decision_id
from neuro_decisions.trailers.message import read_message
from support.repos import RATIONALE

ID = decision_id(RATIONALE)
DEVELOP = "Merge branch 'develop' into 'main'"
GITLAB = DEVELOP + "\n\nSee merge request acme/shop!{}"
GITHUB = "Merge pull request #{} from acme/deps\n\nUpdate deps"
SQUASH = "Update deps (#{})"


def merge(repo, message, *commits):
    repo.git("switch", "-qC", "topic")
    for commit in commits:
        repo.commit(*commit)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", message)


def two_requests(repo, form):
    repo.commit("start")
    for number in (1, 2):
        decided, files = f"\n\nDecision: choice {number}", {f"f{number}": "1"}
        if form.startswith("Merge") and not form.startswith("Merged PR"):
            merge(repo, form.format(number), (f"work{decided}", files))
        else:
            repo.commit(form.format(number) + decided, files)
    repo.cli("scan")


def retired(repo, tmp_path):
    statuses = repo.statuses()
    assert repo.clone(tmp_path / repo.git("rev-parse", "HEAD")).statuses() == statuses
    return sorted(text for text, status in statuses.items() if status == "INVALIDATED")


@pytest.mark.parametrize(
    ("form", "revert"),
    [
        (GITLAB, f'Revert "{DEVELOP}"\n\nThis reverts merge request !1'),
        (GITLAB, "Back it out\n\nThis reverts merge request !1"),
        (GITHUB, 'Revert "Update deps" (#3)\n\nReverts acme/shop#1'),
        (SQUASH, 'Revert "Update deps (#1)" (#3)'),
        (SQUASH, f'Revert "Update deps (#1)"\n\nThis reverts commit {"1" * 40}.'),
        (SQUASH, 'Revert "A title that was edited" (#3)\n\nReverts acme/shop#1'),
        (SQUASH, 'Revert "Update deps" (#3)\n\nReverts a/b#1\n\n* Revert "Update deps"\n\n* Tidy'),
        (SQUASH, "Revert PR #1"),
        (SQUASH, "revert: Update deps (#1)"),
        (SQUASH, "revert(deps): Update deps (#1) (#3)"),
        (SQUASH, 'chore: revert "Update deps" (#3)\n\nReverts acme/shop#1'),
        (SQUASH, '[SHOP-7] Revert "Update deps" (#3)\n\nReverts acme/shop#1'),
        (SQUASH, 'revert "Update deps (#1)"'),
        (SQUASH, 'fix(deps): Revert "Update deps (#1)"'),
        (SQUASH, 'Revert "Update deps" (#3)\n\nReverts acme/shop#1 as it broke. #2 is fine.'),
        (SQUASH, 'Revert "Update deps" (#3)\n\nIt reverts PR #1, sadly\n\n* Revert "Update deps"'),
        (GITLAB, f'Revert "{DEVELOP}"\n\nThis reverts merge request !1, which broke the build.'),
        ("Merged in deps (pull request #{})\n\nUpdate", 'Revert "Update (pull request #1)"'),
        (SQUASH, "revert: Update deps (#1) (#3)\n\nRefs: #1"),
        (SQUASH, "Revert the update\n\nReverts https://forge.test/acme/shop/pull/1"),
        ("Merged PR {}: Update deps", 'Merged PR 3: Revert "Update deps"\n\nReverts !1'),
        (
            "Merge pull request 'Update deps' (#{}) from deps into main",
            'Revert "Update deps"\n\nReverts #1',
        ),
    ],
)
def test_a_number_tells_apart_two_requests_with_one_title(repo, tmp_path, form, revert):
    two_requests(repo, form)
    repo.commit(revert, {"f1": None})
    assert retired(repo, tmp_path) == ["choice 1"]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (GITLAB, f'Revert "{DEVELOP}"\n\nThis reverts merge request !7'),
        (SQUASH, 'Revert "Update deps (#7)"'),
        (SQUASH, "Back it out\n\nThis reverts merge request !1"),
        (SQUASH, "Bump the library\n\nReverts other/library#1"),
        (SQUASH, "Tidy\n\nReverts #1 for the old printers only."),
        (SQUASH, "fix: revert Update deps (#1) for the old printers"),
        (SQUASH, "Revert #1\n\nThis partially reverts it."),
    ],
)
def test_a_number_that_is_not_theirs_retires_neither(repo, tmp_path, form, message):
    two_requests(repo, form)
    repo.commit(message)
    assert retired(repo, tmp_path) == []


def test_a_revert_does_not_answer_to_the_number_that_it_quotes(repo, tmp_path):
    two_requests(repo, SQUASH)
    repo.commit('Revert "Update deps (#1)" (#3)')
    repo.commit("Once more\n\nReverts #1")
    assert retired(repo, tmp_path) == ["choice 1"]


@pytest.mark.parametrize("number", [1, 2])
def test_the_revert_button_has_the_number_only_in_its_branch(repo, tmp_path, number):
    def press(request, undone, title):
        message = f"Merge pull request #{request} from acme/revert-{undone}-deps\n\n{title}"
        merge(repo, message, (title,))

    two_requests(repo, GITHUB)
    press(3, number, 'Revert "Update deps"')
    assert retired(repo, tmp_path) == [f"choice {number}"]
    press(4, 3, 'Revert "Revert "Update deps""')
    assert retired(repo, tmp_path) == []


def test_a_merge_that_repeats_its_commits_revert_is_undone_with_that_commit(repo, tmp_path):
    two_requests(repo, GITLAB)
    said = f'Revert "{DEVELOP}"\n\nThis reverts merge request !1'
    merge(repo, f"Merge branch 'revert-x' into 'main'\n\n{said}", (said, {"f1": None}))
    assert retired(repo, tmp_path) == ["choice 1"]
    repo.git("revert", "--no-edit", "topic")
    assert retired(repo, tmp_path) == []


@pytest.mark.parametrize(
    "message",
    [
        "revert: leave fees alone\n\nRefs: {}",
        "revert(billing)!: leave fees alone\n\nIt was slow.\n\nRefs: 1234abc, {}, #12",
        "revert: {}",
        "revert: billing: round fees line by line",
        'revert: "billing: round fees line by line" (#9)',
        "revert: billing: round fees line by line\n\nThis reverts commit 1234abc.",
        "Tidy up (#9)\n\n* docs: a word\n\n* revert: leave fees alone\n\nRefs: {}",
        "Leave fees alone\n\nReverts: {}",
        'Leave fees alone\n\nReverts: {} ("billing: round fees line by line")',
    ],
)
def test_a_conventional_revert_retires_it_until_that_is_reverted(billing, message):
    commit = billing.commit(message.format(billing.git("rev-parse", "--short", "HEAD")))
    assert billing.only()["reason"] == f"reverted by {commit[:7]}"
    billing.commit(f"revert: bring it back\n\nRefs: {commit}")
    assert billing.only()["status"] == "ACTIVE"


@pytest.mark.parametrize(
    "message",
    [
        "fix: round better\n\nRefs: aaaaaaa",
        "docs: how to revert: a guide\n\nRefs: aaaaaaa",
        "revert: part of the rounding\n\nRefs: aaaaaaa",
        "revert: the rounding (partial)\n\nRefs: aaaaaaa",
        "revert: the rounding\n\nPartially reverts it.\n\nRefs: aaaaaaa",
    ],
)
def test_a_reference_or_a_partial_revert_is_no_revert(message):
    assert read_message(message).reverts == ()


def test_a_conventional_revert_inside_an_interactive_squash_finds_its_section(repo):
    repo.commit(
        "feat: a\n\nDecision: one\n\nfeat: b\n\nDecision: two\n\nrevert: feat: b\n\nRefs: 1234abc"
    )
    assert repo.statuses() == {"one": "ACTIVE", "two": "INVALIDATED"}


def test_a_revert_that_is_applied_again_is_news_to_a_local_restore(billing):
    billing.git("revert", "--no-edit", "HEAD")
    for _ in range(2):
        assert billing.json("restore", ID)["status"] == "ACTIVE"
        billing.git("revert", "--no-edit", "HEAD")
        assert billing.only()["status"] == "ACTIVE"
        billing.git("revert", "--no-edit", "HEAD")
        assert billing.only()["reason"] == f"reverted by {billing.git('rev-parse', 'HEAD')[:7]}"
    billing.cli("restore", ID)
    billing.git("rebase", "--force-rebase", "HEAD~5")
    assert billing.only()["status"] == "ACTIVE"


def test_so_is_a_trailer(billing):
    billing.commit(f"x\n\nDecision: new\nSupersedes: {ID}", {"b": "1"})
    billing.cli("restore", ID)
    billing.git("revert", "--no-edit", "HEAD")
    billing.git("revert", "--no-edit", "HEAD")
    assert billing.statuses() == {RATIONALE: "SUPERSEDED", "new": "ACTIVE"}
