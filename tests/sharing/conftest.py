import pytest
from sharing.team import Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def pair(team):
    """Two clones that agree on one memory."""
    return team.start({"pool.md": "---\ntags: [x]\n---\n\nTen connections.\n\nPer worker.\n"}, 2)
