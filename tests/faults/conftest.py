import os

import pytest
from faults.writes import Trial


@pytest.fixture(autouse=True)
def forking():
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")


@pytest.fixture
def trial(name, tmp_path):
    return Trial(name, tmp_path / "trial", tmp_path / "saved")
