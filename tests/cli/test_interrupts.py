"""One Ctrl-C ends a command, at whatever instant it comes."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from support.running import PATIENCE

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

# Each runs the real command, and has the signal come at one instant of the main thread's first
# wait for a change.
PROGRAM = """
import os, signal, sys, threading, time
from neuro_decisions.cli import main
from neuro_decisions.watch.follower import Follower

def asleep(alarm):
    # Python notes a signal that another thread takes, as it does one that comes just before the
    # sleep begins, and wakes nobody.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()

def in_a_finaliser(alarm):
    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)
    Finalised()

def holding_the_lock(alarm):
    def just_taken(frame, event, function):
        if event == "c_return" and function.__name__ == "__enter__":
            sys.setprofile(None)
            os.utime(".git/HEAD")  # the thread that hears of it now waits for that lock
            time.sleep(0.5)
            signal.raise_signal(signal.SIGINT)
    sys.setprofile(just_taken)

def views(self, latest=None, real=Follower.views):
    for view in real(self, latest):
        yield view
        if not self._alarm.rung.is_set():
            instant(self._alarm)

instant, Follower.views = globals()[sys.argv.pop(1)], views
main()
"""


@contextlib.contextmanager
def started(repo, *command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def as_from_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"cwd": repo.path, "text": True, "preexec_fn": as_from_a_terminal}
    with subprocess.Popen(command, **options, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("instant", ["asleep", "in_a_finaliser", "holding_the_lock"])
def test_watch_ends_whenever_the_signal_comes(billing, instant):
    with started(billing, sys.executable, "-c", PROGRAM, instant, "watch") as process:
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == ""


def test_the_mcp_server_ends_while_its_input_is_open(billing):
    with started(billing, "neuro-decisions", "mcp") as process:
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        print(json.dumps(ping), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0


# Says when the command is about to wait, inside SQLite, for its turn to write the index.
WAITING = """
import sys
from neuro_decisions.cli import main

def traced(frame, event, function):
    if event == "call" and frame.f_code.co_name == "transaction":
        sys.setprofile(None)
        print("waiting", flush=True)

sys.setprofile(traced)
main()
"""


@pytest.mark.parametrize(
    ("command", "code"), [("scan", 1), ("watch", 0), ("dashboard --port=0", 0)]
)
def test_a_command_ends_while_it_waits_for_another_to_write_the_index(billing, command, code):
    billing.cli("scan")
    billing.commit("more", {"more": "more"})
    index = sqlite3.connect(billing.path / ".git/neuro-decisions/index.db", isolation_level=None)
    with contextlib.closing(index):
        index.execute("BEGIN IMMEDIATE")
        with started(billing, sys.executable, "-c", WAITING, *command.split()) as process:
            assert process.stdout.readline() == "waiting\n"
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == code
