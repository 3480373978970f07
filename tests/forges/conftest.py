import contextlib

import pytest

from neuro_decisions.forges.finding import open_forge
from neuro_decisions.git.worktree import locate


@pytest.fixture
def client():
    """Opens a repository's forge, with the environment as it is then."""
    with contextlib.ExitStack() as stack:
        yield lambda hosted, **options: stack.enter_context(
            open_forge(locate(str(hosted.repo.path)), **options)
        )
