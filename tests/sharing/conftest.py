import shutil

import pytest
from sharing.team import Team

from gitmem import Store

POOL = "---\ntags: [x]\n---\n\nTen connections.\n\nPer worker.\n"


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture(scope="session")
def first_pair(tmp_path_factory):
    team = Team(tmp_path_factory.mktemp("pair"))
    team.start({"pool.md": POOL}, 2)
    return team.folder


@pytest.fixture
def pair(team, first_pair):
    """Two clones that agree on one memory. Copying them is quicker than making them."""
    shutil.copytree(first_pair, team.folder, dirs_exist_ok=True)
    clones = sorted(team.folder.glob("clone-*"))
    for config in (clone / ".git/config" for clone in clones):
        config.write_text(config.read_text().replace(str(first_pair), str(team.folder)))
    return [Store.open(clone) for clone in clones]
