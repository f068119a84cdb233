"""Changes within one line, and in repeated blocks. `|` stands for a line end."""

from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.diffing import differences, line_differences
from gitmem.model.line_merge import merge_lines
from gitmem.model.merging import merge_memory


def merged(*sides, **options):
    lines, conflicts = merge_lines(*(side.split("|") for side in sides), **options)
    return "|".join(lines), bool(conflicts)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("Port is 1.", "Port is 2.", "Port is 1. Use TLS.", "Port is 2. Use TLS."),
        ("Port is 1", "Port is 2", "Port is 1. Use TLS.", "Port is 2. Use TLS."),
        ("Port is 1.", "Ask Ann.", "Port is 1. Use TLS.", "Ask Ann. Use TLS."),
        ("Port is 1.", "Port is 2.||More.", "Its port is 1.", "Its port is 2.||More."),
        ("- [ ] buy milk", "- [x] buy milk", "- [ ] buy oat milk", "- [x] buy oat milk"),
        ("端口是一。", "端口是二。", "端口是一。要加密。", "端口是二。要加密。"),
        ("a b c|d e f", "A b c|new|D e f", "a b c|d e F", "A b c|new|D e F"),
    ],
)
def test_changes_to_different_words_of_a_line_both_survive(base, ours, theirs, expected):
    assert merged(base, ours, theirs) == merged(base, theirs, ours) == (expected, False)


def test_two_sentences_added_to_a_line_both_stay():
    assert merged("One.", "One. Ours.", "One. Theirs.") == ("One. Theirs. Ours.", False)


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("It has ten.", "It has nine.", "It has twelve."),
        ("Use 1.2.3 now", "Use 2.2.3 now", "Use 1.2.4 now"),
        ("Use a pool", "Use a big pool", "Use a small pool"),
        ("Ask Ann for the key", "Never share the door", "Ask Ann for all the key"),
        ("Use it", "Use this today", "Use it today"),
    ],
)
def test_changes_to_the_same_words_conflict(base, ours, theirs):
    assert merged(base, ours, theirs) == (f"{theirs}||{ours}", True)


def test_an_edit_of_a_deleted_item_does_not_land_in_its_neighbour():
    text, conflicts = merged("- [ ] do 1|- [ ] do 2", "- [x] do 2", "- [ ] now do 1|- [ ] do 2")
    assert (text, conflicts) == ("- [ ] now do 1|- [x] do 2", True)


def test_settling_for_one_side_keeps_what_merged_cleanly():
    base, ours, theirs = "a\n\nb\n\nc\n", "A\n\nours\n\nc\n", "a\n\ntheirs\n\nC\n"
    assert merge_memory(base, ours, theirs, keep="theirs").text == "A\n\ntheirs\n\nC\n"
    assert merge_memory(base, ours, theirs, keep="ours").text == "A\n\nours\n\nC\n"


SETTINGS = ("host db", "port 5432", "user app")


@pytest.mark.parametrize("label", ["## {}", "{}:", "**{}**"])
def test_an_edit_never_moves_to_a_block_with_the_same_lines(label):
    def text(names, edited, line, new):
        return [
            new if (name, one) == (edited, line) else one
            for name in names
            for one in (label.format(name), *SETTINGS, "")
        ]

    names = ("Staging", "Production")
    orders = [order for n in (1, 2, 3) for order in permutations((*names, "QA"), n)]
    for order, mine, my_line, other, line in product(orders, names, SETTINGS, names, SETTINGS):
        ours, theirs = text(order, mine, my_line, "ours"), text(names, other, line, "theirs")
        lines, conflicts = merge_lines(text(names, "", "", ""), ours, theirs)
        if order == names and (mine, my_line) != (other, line):
            assert not conflicts
        if not conflicts and set(order) & set(names) and (other in order or "QA" not in order):
            above = [one for one in lines[: lines.index("theirs")] if one[-1:] and one != "ours"]
            assert [one for one in above if one not in SETTINGS][-1] == label.format(other)


def test_a_reworded_heading_keeps_its_block():
    base, ours, theirs = "# A|x|y|# B|x|y", "# A|x|y|# Bee|x|y", "# A|x|y|# B|x|Y"
    assert merged(base, ours, theirs) == ("# A|x|y|# Bee|x|Y", False)


@pytest.mark.parametrize("count", [40, 150, 2000])
def test_a_long_note_merges_as_a_short_one(count):
    base = "".join(f"Step {n}.||" for n in range(count))
    ours = base.replace("Step 10.", "Ten.").replace("Step 11.", "Eleven.")
    theirs = base.replace("Step 10.", "Step 10.||Between.")
    assert merged(base, ours, theirs) == (ours.replace("Ten.", "Ten.||Between."), False)


LINES = st.lists(st.sampled_from(["", "a", "b", "# A", "# B", "C:", "\0\n"]), max_size=10)


@given(LINES, LINES, st.sampled_from([differences, line_differences]))
def test_the_differences_turn_one_text_into_the_other(old, new, compare):
    lines = list(old)
    for start, end, new_start, new_end in reversed(compare(old, new)):
        lines[start:end] = new[new_start:new_end]
    assert lines == new
