"""The README's install resolves, from wheels alone, on systems that the tests do not run on."""

import os
import re
import subprocess
import sys

import pytest
from support import ROOT

from gitmem import GitmemError
from gitmem.extras import needing

LINUX, ALPINE, WINDOWS = "x86_64-manylinux_2_28", "x86_64-unknown-linux-musl", "windows"
ARM, INTEL = "aarch64-apple-darwin", "x86_64-apple-darwin"
(README_EXTRAS,) = re.findall(
    r'pipx install "\.\[([\w,]+)\]"', (ROOT / "README.md").read_text("utf-8")
)


@pytest.fixture(scope="module")
def resolve(pytestconfig):
    def run(platform, macos, python, extras):
        command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary=:all:"]
        command += [f"--python-platform={platform}", f"--python-version={python}"]
        command += [f"--python={sys.executable}", f"--cache-dir={pytestconfig.cache.mkdir('uv')}"]
        command += [f"--extra={extra}" for extra in filter(None, extras.split(","))]
        env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": macos}
        done = subprocess.run(
            [*command, "pyproject.toml"], cwd=ROOT, env=env, capture_output=True, text=True
        )
        if "Failed to fetch" in done.stderr and "CI_TOOLS" not in os.environ:
            pytest.skip("the package index cannot be reached")
        assert done.returncode == 0, done.stderr
        return set(re.findall(r"(?m)^([\w-]+)==", done.stdout))

    return run


@pytest.mark.parametrize(
    ("platform", "macos", "python", "more"),
    [
        (ARM, "13.0", "3.14", ""),
        (INTEL, "13.0", "3.14", ""),
        (INTEL, "13.0", "3.11", "embed"),
        (ARM, "14.0", "3.14", "embed"),
        (ARM, "15.0", "3.14", "all"),
        (INTEL, "15.0", "3.13", "all"),
        (ALPINE, "", "3.12", ""),
        (WINDOWS, "", "3.14", "all"),
        (LINUX, "", "3.14", "all"),
    ],
)
def test_the_install_has_wheels(resolve, platform, macos, python, more):
    packages = resolve(platform, macos, python, f"{README_EXTRAS},{more}")
    assert {"pygit2", "fastapi", "textual", "tree-sitter"} <= packages
    assert ("ladybug" in packages) == (more == "all" or not macos)


@pytest.mark.parametrize(("extra", "limit"), [("cypher", "macOS"), ("embed", "Alpine")])
def test_a_missing_part_says_where_it_cannot_be_had(extra, limit):
    with pytest.raises(GitmemError) as raised, needing(extra):
        import a_package_that_is_not_there  # noqa: F401
    assert limit in raised.value.hint and f'".[{extra}]"' in raised.value.hint
