"""`GITMEM_LONG_TESTS=1` runs many more seeds; `tests/bench/bench_sync.py` prints the counts."""

import pytest
from sharing.three_clones import Run
from support import LONG

SEEDS = range(100) if LONG else (3,)


@pytest.mark.parametrize("seed", SEEDS)
def test_they_end_alike_and_no_added_line_is_lost(tmp_path, seed, record_property):
    run = Run(tmp_path, seed).play(steps=40)
    run.verify()
    assert run.counts["merges"] > 0
    for name, number in run.counts.items():
        record_property(name, number)
