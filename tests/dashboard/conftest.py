import pytest

from support.site_fixtures import furnish


@pytest.fixture
def ids(repo):
    return furnish(repo)
