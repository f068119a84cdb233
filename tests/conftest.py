"""Every test gets a home folder and a git config of its own, and starts in an empty folder."""

import os
import time

import pytest
from hypothesis import HealthCheck, settings
from support import LONG, Cli, write

from gitmem import Store

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

INHERITED = ("GIT_", "GITMEM_", "XDG_", "NO_COLOR", "EDITOR", "VISUAL", "EMAIL", "COLUMNS")
INHERITED += ("AI_AGENT",)


def pytest_collection_modifyitems(config, items):
    if not LONG:
        long = [item for item in items if item.get_closest_marker("long")]
        items[:] = [item for item in items if item not in long]
        config.hook.pytest_deselected(items=long)


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory, pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(INHERITED)]:
            patch.delenv(name)
        for name in ("CI", "TF_BUILD", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID"):
            patch.delenv(name, raising=False)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GITMEM_DEBUG", "1")
        set_zone(patch, "UTC0")
        # Each command is a new process: let them share compiled modules, from run to run.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("PYTHONPYCACHEPREFIX", str(pytestconfig.cache.mkdir("bytecode")))
        move_home(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    move_home(monkeypatch, folder)
    monkeypatch.chdir(folder)
    return folder


def move_home(patch, folder):
    (folder / ".gitconfig").write_text(
        "[user]\nname = Ada Tester\nemail = ada@example.com\n[init]\ndefaultBranch = main\n"
    )
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(folder))


def set_zone(patch, zone):
    patch.setenv("TZ", zone)
    if hasattr(time, "tzset"):
        time.tzset()


@pytest.fixture
def live_in(monkeypatch):
    """Moves the clock to a zone, given as `TZ` takes it."""
    if not hasattr(time, "tzset"):
        pytest.skip("only Unix can change a process's zone")
    yield lambda zone: set_zone(monkeypatch, zone)
    set_zone(monkeypatch, "UTC0")


@pytest.fixture
def store(tmp_path):
    """An empty store that is a repository of its own."""
    return Store.init(tmp_path / "store")


@pytest.fixture
def cli(store):
    """The installed program, run inside `store`."""
    return Cli(store.path)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """For reads only."""
    return Store.init(tmp_path_factory.mktemp("sample") / "sample", sample=True)


@pytest.fixture
def store_with(store):
    """The store, with these files in it."""

    def fill(files):
        write(store.path, files)
        store.commit()
        return store

    return fill


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + days * 86_400)

    return move
