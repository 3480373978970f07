"""A real PostgreSQL on loopback."""

import contextlib
import glob
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from support.servers import free_port


def programs():
    """The folder of its programs: POSTGRES_BIN, or that on PATH, or Debian's."""
    places = [os.environ.get("POSTGRES_BIN", ""), os.environ["PATH"]]
    places += sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    found = shutil.which("initdb", path=os.pathsep.join(filter(None, places)))
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self, folder):
        self.folder, self.port, self._serial = folder, free_port(), itertools.count()
        self._user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)

    def run(self, program, *arguments):
        command = [programs() / program, *map(str, arguments)]
        done = subprocess.run(
            command, user=self._user, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c max_connections=200"
        self.run("pg_ctl", "start", "-wD", "data", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self.run("pg_ctl", "stop", "-wD", "data", "-m", mode)

    def url(self, name):
        return f"postgresql://hub@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"hub{next(self._serial)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextlib.contextmanager
def postgres_running():
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        server = Postgres(folder)
        plain = ("--no-sync", "--auth=trust", "--encoding=UTF8", "--locale=C")
        server.run("initdb", "-D", "data", "-U", "hub", *plain)
        server.start()
        try:
            yield server
        finally:
            server.stop("immediate")
