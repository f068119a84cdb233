"""A write that is cut short is whole or absent, loses nothing typed, and can be made again.

By default a seeded few of each write's steps are tried. `GITMEM_LONG_TESTS=1` tries every step
in every way.
"""

import random
from itertools import product

import pytest
from faults import steps
from faults.writes import WRITES
from support import LONG

from gitmem import Store

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

WAYS = (steps.kill, steps.fail, steps.interrupt)


def faults_for(name, total):
    if LONG:
        return product(range(total), WAYS)
    # One in each stretch of the write, and more where more can go wrong.
    chance, stretches = random.Random(name), 9 if name in ("mv", "sync") else 2
    places = (int((n + chance.random()) * total / stretches) for n in range(stretches))
    return [(at, WAYS[-(n + 1) % 3 if stretches > 2 else 1 - n]) for n, at in enumerate(places)]


@pytest.mark.parametrize("name", WRITES)
def test_a_write_that_is_cut_short(trial, name):
    trial.start_over()
    total = steps.run(trial.write).steps
    assert total > 5
    for at, how in faults_for(name, total):
        trial.start_over()
        try:
            trial.verify(steps.run(trial.write, at, how).acknowledged)
        except Exception as error:
            error.add_note(f"after `{how.__name__}` at step {at} of {total}")
            raise


def test_an_init_that_is_cut_short_can_be_made_again(tmp_path):
    def init(name):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "note.md").write_text("Mine")
        return lambda: Store.init(tmp_path / name)

    for at, how in faults_for("init", steps.run(init("counted")).steps):
        steps.run(again := init(f"{at}-{how.__name__}"), at, how)
        store = again()
        assert (store.show("note").body, store.status().uncommitted) == ("Mine", ())
        assert [entry.action for entry in store.log().results] == ["init"]
