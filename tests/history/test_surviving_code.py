from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.history.survival import surviving

BASE = "".join(f"setting_number_{n} = {n}\n" for n in range(20))


def test_code_survives_layout_and_renames_but_not_a_rewrite(repo):
    repo.commit("start", {"a.py": BASE + "legacy_switch = True\n", "old.py": "doomed = 12345\n"})
    removal = repo.commit("remove", {"a.py": BASE})
    kept = repo.commit("add", {"a.py": BASE + "connect('proxy', retries)\n"})
    half = repo.commit("two", {"b.py": "first_of_two = 1\nsecond_of_two = 2\n"})
    lost = repo.commit("lost", {"old.py": "doomed = 54321\n", "tests/test_old.py": "assert 12345"})
    empty = repo.commit("nothing")
    repo.commit("format", {"a.py": BASE + 'connect(\n    "proxy",\n    retries,\n)\n'})
    repo.git("mv", "a.py", "c.py")
    repo.commit("rewrite", {"b.py": "first_of_two = 1\n", "old.py": None})
    repo.git("mv", "c.py", "d.py")
    repo.commit("move again")

    shares = Facade(lambda: locate(str(repo.path))).ask(
        surviving, [removal, kept, half, lost, empty]
    )
    assert shares == {removal: 1, kept: 1, half: 0.5, lost: 0}
