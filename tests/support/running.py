"""A command that keeps running, and the lines that it prints."""

import contextlib
import json
import queue
import shutil
import signal
import subprocess
import threading

PATIENCE = 60  # seconds before a line that should come is given up on


class Running:
    def __init__(self, repo, *arguments, cwd="."):
        self.process = subprocess.Popen(
            [shutil.which("neuro-decisions"), *map(str, arguments)],
            cwd=repo.path / cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._lines = queue.Queue()
        self._errors = []
        self._readers = [
            threading.Thread(target=self._read),
            threading.Thread(target=self._errors.extend, args=[self.process.stderr]),
        ]
        for reader in self._readers:
            reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    @property
    def stderr(self):
        return "".join(self._errors)

    def line(self):
        line = self._lines.get(timeout=PATIENCE)
        assert line is not None, f"it ended: {self.stderr}"
        return line

    def until(self, name):
        """The JSON events up to and including the next of this name."""
        events = [json.loads(self.line())]
        while events[-1]["event"] != name:
            events.append(json.loads(self.line()))
        return events

    def next(self, name):
        return self.until(name)[-1]

    def wait(self):
        code = self.process.wait(PATIENCE)
        for reader in self._readers:
            reader.join()
        return code

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.wait()


@contextlib.contextmanager
def running(repo, *arguments, **options):
    command = Running(repo, *arguments, **options)
    with command.process:
        try:
            yield command
            command.stop()
        finally:
            command.process.kill()
            command.wait()
    assert "Traceback" not in command.stderr, command.stderr
