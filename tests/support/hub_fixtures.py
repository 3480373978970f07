"""Hubs on each database, and two repositories."""

import os
import subprocess
import sys

import pytest

from support import hubs
from support.real_postgres import postgres_running, programs

MODEL = "NEURO_DECISIONS_MODEL_DIR"


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        pytest.skip("needs PostgreSQL")
    with postgres_running() as server:
        yield server


@pytest.fixture(scope="session")
def downloaded_model(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("model"))
    fetch = "from neuro_decisions.search.semantic.model_files import download; download()"
    subprocess.run([sys.executable, "-c", fetch], env=os.environ | {MODEL: folder}, check=True)
    return folder


@pytest.fixture
def with_model(downloaded_model, monkeypatch):
    monkeypatch.setenv(MODEL, downloaded_model)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """What `--database` is given, if anything."""
    is_postgres = request.param == "postgres"
    return request.getfixturevalue("postgres").new_database() if is_postgres else None


@pytest.fixture
def hub(database, no_model, tmp_path, monkeypatch):
    """On each database, answering by keyword."""
    with hubs.in_use(hubs.Hub(tmp_path / "hub", database), monkeypatch) as running:
        yield running


@pytest.fixture
def plain_hub(no_model, tmp_path, monkeypatch):
    """For what no database bears on."""
    with hubs.in_use(hubs.Hub(tmp_path / "hub"), monkeypatch) as running:
        yield running


@pytest.fixture(params=["edge", "remote"])
def hybrid_hub(request, database, with_model, tmp_path, monkeypatch):
    """On each database, with each adapter."""
    made = hubs.Hub(tmp_path / "hub", database, remote=request.param == "remote")
    with hubs.in_use(made, monkeypatch) as running:
        yield running


@pytest.fixture
def platform(tmp_path):
    return hubs.platform_repo(tmp_path)


@pytest.fixture
def service(tmp_path):
    return hubs.service_repo(tmp_path)
