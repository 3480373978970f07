"""`lint`, of a decision that is recorded late."""

LATE = "Decision: keep fees in cents, because floats drift\nSubjects: `toCents`"


def rules(repo, body):
    found = repo.json("lint", "-", input=f"record\n\n{body}\n")
    return [(finding["rule"], finding["line"]) for finding in found]


def test_decided_in_must_name_an_earlier_commit_whose_files_have_the_subjects(repo):
    first = repo.commit("start", {"a.py": "a = 1\n"})
    meant = repo.commit("cents", {"a.py": "def toCents(): ...\n"})
    last = repo.commit("rename", {"a.py": "def cents(): ...\n"})
    assert rules(repo, f"{LATE}\nDecided-in: {meant[:8]}") == []
    assert rules(repo, f"{LATE}\nDecided-in: {last}") == []
    assert rules(repo, f"{LATE}\nDecided-in: {first}") == [("unknown-subject", 4)]
    for wrong in ("0123abc", "main", "--all"):
        assert rules(repo, f"{LATE}\nDecided-in: {wrong}") == [("unknown-commit", 5)]
    assert rules(repo, f"Decided-in: {meant}") == [("subjects-without-decision", 3)]
    assert rules(repo, f"Decided in: {meant}") == [("misspelt-key", 3)]
    repo.commit(f"record\n\n{LATE}\nDecided-in: {meant}")
    assert repo.json("lint") == []
