import pytest

from support.mock_model import MockModel
from support.real_hosts import MAIL_RULE, Stage


@pytest.fixture
def stage(billing, sealed):
    billing.commit(f"Queue mail\n\nRejected: {MAIL_RULE} | it sends twice", {"mail.py": "x = 1\n"})
    model = MockModel()
    yield Stage(billing, sealed, model)
    model.shutdown()
    model.server_close()
    assert model.strays == []
