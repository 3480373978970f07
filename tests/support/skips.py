"""With STRICT_SKIPS set, as in CI, a skip fails unless it is declared here.

The variable names the pass of `.ci/run`: `old-git`, `new-git`, or any other word. A skip that is
expected with one git is not with the other, so each of those tests runs in one of the two passes.
"""

import os
from typing import NamedTuple

import pytest


class ExpectedSkip(NamedTuple):
    test: str  # a part of its id
    reason: str  # as the test gives it
    only_in: str | None = None  # the pass


EXPECTED = [
    # The new-git pass selects every test that has "reftable" in its id.
    ExpectedSkip("reftable", "reftable needs git 2.45", only_in="old-git"),
    ExpectedSkip("reftable", "this git has no reftable", only_in="old-git"),
    # Hooks in files, which the old-git pass tests.
    ExpectedSkip("githooks", "this git is given the hooks in its config", only_in="new-git"),
    # The oldest pass has these programs.
    ExpectedSkip("test_other_machines.py", "TOO_OLD_GIT is not set", only_in="old-git"),
    ExpectedSkip("test_other_machines.py", "TOO_OLD_SQLITE is not set", only_in="old-git"),
    ExpectedSkip("test_other_machines.py", "needs jj", only_in="old-git"),
    ExpectedSkip("powershell", "needs pwsh", only_in="old-git"),
    # CI cannot reach other people's repositories.
    ExpectedSkip("test_adr_public.py", "ADR_CLONES is not set"),
    # A container's kernel may refuse it, and nothing can be installed to mend that.
    ExpectedSkip("on_a_full_disk", "needs a mount namespace"),
]


def _fail_if_unexpected(report):
    this_pass = os.environ.get("STRICT_SKIPS")
    if not this_pass or not report.skipped or hasattr(report, "wasxfail"):
        return report
    reason = report.longrepr[2].removeprefix("Skipped: ")
    if not any(
        skip.test in report.nodeid and skip.reason == reason and skip.only_in in (None, this_pass)
        for skip in EXPECTED
    ):
        report.outcome = "failed"
        report.longrepr = f"Unexpected skip: {reason} ({report.nodeid}); see tests/support/skips.py"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_unexpected((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_unexpected((yield))
