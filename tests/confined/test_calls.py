"""Whatever a confined function does, its caller lives, and the next call works."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from neuro_decisions.confined import calls
from neuro_decisions.errors import DecisionsError
from neuro_decisions.source.parsing.parser import warm_up

FATES = {
    "abort": ("os.abort", (), "crashed"),
    "segmentation fault": ("ctypes.string_at", (0,), "crashed"),
    "exception": ("builtins.int", ("one",), "crashed"),
    "memory": ("operator.mul", (b"x", 1 << 28), "out of memory"),
    "a hang in native code": ("builtins.pow", (7, 10**8), "took too long"),
}


@pytest.mark.parametrize("fate", FATES)
def test_the_caller_outlives(fate):
    function, arguments, reason = FATES[fate]
    with pytest.raises(calls.Crashed, match=reason):
        calls.call(0.2, function, *arguments)
    assert calls.call(1, "builtins.sorted", [2, 1]) == [1, 2]


def test_a_child_that_was_killed_is_replaced_and_nothing_is_blamed():
    first = calls.call(1, "os.getpid")
    assert calls.call(1, "os.getpid") == first != os.getpid()
    os.kill(first, signal.SIGKILL)
    assert calls.call(1, "os.getpid") != first


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda n: calls.call(1, "builtins.str", n), range(200))
    assert list(found) == list(map(str, range(200)))


def test_a_child_that_cannot_start_is_no_fault_of_the_input(monkeypatch):
    with pytest.raises(DecisionsError, match="reinstall"):
        calls.call(1, "no_such_module.walk")
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    with pytest.raises(DecisionsError, match="/nowhere/python"):
        calls.call(1, "os.getpid")


def test_a_prepared_child_has_the_module_before_its_first_call():
    loaded = "builtins.eval", "'colorsys' in __import__('sys').modules"
    calls.stop()
    assert calls.call(1, *loaded) is False
    calls.stop()
    calls.prepare("colorsys")
    assert calls.call(1, *loaded) is True


@pytest.mark.parametrize(
    ("path", "starts"), [("a.py", True), ("a.yml", True), ("a.toml", False), ("a.md", False)]
)
def test_the_parser_is_started_early_only_for_a_file_that_it_reads(path, starts):
    calls.stop()
    warm_up([path])
    assert (calls.stop() is not None) == starts
