"""In CI, a skip fails the run unless it is declared."""

import shutil
import sys

import pytest

from support.repos import ROOT, Repo

IMPORT = "pytest.importorskip('no_such_module', reason='no tool')"
UNDECLARED = {
    "test_marker.py": "@pytest.mark.skipif(True, reason='no tool')\ndef test_a(): pass",
    "test_body.py": "def test_a(): pytest.skip('no tool')",
    "test_module.py": IMPORT,
    "folder/conftest.py": IMPORT,
    "folder/test_inside.py": "def test_a(): pass",
}


@pytest.fixture
def run_suite(tmp_path):
    """Runs pytest, with our own conftest.py, on these files and on one test that passes."""

    def run(files, this_pass, *options):
        suite = Repo(tmp_path)
        files = {"test_passes.py": "def test_passes(): pass", **files}
        suite.write({name: f"import pytest\n{text}\n" for name, text in files.items()})
        shutil.copy(ROOT / "tests/conftest.py", tmp_path)
        env = {"STRICT_SKIPS": this_pass, "PYTHONPATH": str(ROOT / "tests"), "PYTEST_ADDOPTS": ""}
        return suite.run(sys.executable, "-m", "pytest", *options, env=env, check=False)

    return run


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_an_undeclared_skip_fails_wherever_it_is_made(run_suite, workers):
    done = run_suite(UNDECLARED, "old-git", workers, "-rN", "--continue-on-collection-errors")
    assert done.returncode == 1 and "1 failed, 1 passed, 3 errors" in done.stdout
    assert done.stdout.count("Unexpected skip: no tool") == 4


def test_a_module_s_skip_alone_fails_a_run_with_workers(run_suite):
    done = run_suite({"test_module.py": IMPORT}, "old-git", "-n1")
    assert done.returncode == 1 and "Unexpected skip: no tool" in done.stdout


def test_outside_ci_a_skip_is_only_a_skip(run_suite):
    done = run_suite(UNDECLARED, "")
    assert done.returncode == 0 and "1 passed, 4 skipped" in done.stdout


@pytest.mark.parametrize(
    ("name", "reason", "this_pass", "code"),
    [
        ("reftable", "this git has no reftable", "old-git", 0),
        ("reftable", "this git has no reftable", "new-git", 1),
        ("reftable", "no tool", "old-git", 1),
        ("other", "this git has no reftable", "old-git", 1),
    ],
    ids=["declared", "other pass", "other reason", "other test"],
)
def test_a_declaration_covers_one_test_reason_and_pass(run_suite, name, reason, this_pass, code):
    done = run_suite({"test_a.py": f"def test_{name}(): pytest.skip({reason!r})"}, this_pass)
    assert (done.returncode, "Unexpected skip" in done.stdout) == (code, bool(code))
