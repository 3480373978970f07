import pytest

from support.installing import Installation


@pytest.fixture
def init_hook(tmp_path):
    return Installation(tmp_path / "it's my $venv")
