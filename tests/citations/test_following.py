"""Where cited code is found, and when it is not."""

import textwrap

import pytest

TOTAL = """\
def total(lines, discount):
    amount = 0
    for line in lines:
        amount += line.price * line.quantity
    return round(amount - discount.applied_to(amount))
"""
OTHER = "def other():\n    return None\n"
AFTER_OTHER = f"{OTHER}\n\n{TOTAL}"


def in_class(name, text):
    return f"class {name}:\n" + textwrap.indent(text, "    ")


@pytest.mark.parametrize(
    ("cite", "after", "expected"),
    [
        ("a.py#L1-L5", {"a.py": TOTAL + "\n\n" + OTHER}, "fresh a.py#L1-L5"),
        ("a.py#L1-L5", {"a.py": AFTER_OTHER}, "moved a.py#L5-L9"),
        ("a.py::total", {"a.py": AFTER_OTHER}, "fresh a.py#L5-L9"),
        ("a.py::total", {"a.py": OTHER, "b/c.py": TOTAL}, "moved b/c.py#L1-L5"),
        ("a.py::total", {"a.py": in_class("Cart", TOTAL)}, "moved a.py#L2-L6"),
        ("a.py#L2", {"b.py": AFTER_OTHER}, "moved b.py#L6-L6"),
        ("a.py", {"b.py": TOTAL}, "moved b.py#L1-L5"),
        ("a.py", {"a.py": AFTER_OTHER}, "changed a.py#L1-L9"),
        ("a.py#L1-L5", {"a.py": AFTER_OTHER.replace("+=", "-=")}, "changed a.py#L5-L9"),
        ("a.py#L4", {"a.py": AFTER_OTHER.replace("+=", "-=")}, "changed a.py#L8-L8"),
        ("a.py::total", {"b.py": TOTAL.replace("+=", "-=")}, "changed b.py#L1-L5"),
        ("a.py::total", {"a.py": TOTAL.replace("total", "sum_up")}, "changed a.py#L1-L5"),
        ("a.py::total", {"a.py": "@cached\n" + TOTAL}, "changed a.py#L1-L6"),
        ("a.py::total", {"a.py": TOTAL + "    log()\n"}, "changed a.py#L1-L6"),
        ("a.py#L1-L5", {"a.py": "@cached\n" + TOTAL}, "moved a.py#L2-L6"),
        ("a.py#L1-L5", {"a.py": "async " + TOTAL}, "changed a.py#L1-L5"),
        ("a.py#L5", {"a.py": TOTAL.replace("    return", "        return")}, "changed a.py#L5-L5"),
        ("a.py#L2", {"a.py": TOTAL.replace("= 0", "= (\n0\n+ 1\n)")}, "changed a.py#L2-L5"),
        ("a.py#L2", {"a.py": TOTAL.replace("    amount = 0\n", "")}, "gone"),
        ("a.py::total", {"a.py": OTHER}, "gone"),
        ("a.py#L1-L5", {"README.md": TOTAL}, "gone"),
        ("a.py#L1-L5", {"a.py": b"\0"}, "gone"),
    ],
)
def test_a_function(fate, cite, after, expected):
    assert fate(cite, TOTAL, after) == expected


def test_code_that_is_switched_off_in_place_is_not_current(fate):
    before, after = f"\n{TOTAL}", f'"""\n{TOTAL}"""\n'
    assert fate("a.py#L2-L6", {"a.py": before}, {"a.py": after})[:5] in ("chang", "gone")


def test_comments_and_blank_lines_that_were_cited_stay_in_the_range(fate):
    text = f"# Why.\n{TOTAL}\n{OTHER}"
    assert fate("a.py#L1-L7", text, "import os\n" + text) == "moved a.py#L2-L8"


def test_a_comment_alone_is_cited_as_text(fate):
    text = "# Never retry a refund.\n" + TOTAL
    assert fate("a.py#L1", text, "import os\n" + text) == "moved a.py#L2-L2"
    assert fate("a.py#L1", text, text.replace("Never", "Always")) == "changed a.py#L1-L1"


def test_a_range_that_starts_within_joined_strings(fate):
    text = 'x = (\n    "one "\n    "two"\n)\n'
    assert fate("a.py#L3", text, "\n" + text) == "moved a.py#L4-L4"
    assert fate("a.py#L3", text, text.replace("two", "too")).startswith("changed")


def test_an_argument_is_followed_onto_a_shared_line_but_not_past_an_edit(fate):
    text = "send(\n    card,\n    timeout=30,\n)\n"
    assert fate("a.py#L3", text, "send(card, timeout=30)\n") == "moved a.py#L1-L1"
    assert fate("a.py#L3", text, text.replace("30,", "30, tries=2,")).startswith("changed")
    assert fate("a.py#L3", text, text.replace("30,", "30\n    * 60,")).startswith("changed")


def test_a_cited_closing_bracket_that_gives_way_to_more_code(fate):
    text = "x = (\n    a\n    or b\n)\n"
    assert fate("a.py#L4", text, "x = a or b\n") == "moved a.py#L1-L1"
    assert fate("a.py#L4", text, text.replace(")", ", c)"))[:4] in ("chan", "gone")


def test_a_chained_call_on_the_next_line_changes_the_statement(fate):
    assert fate("a.js#L1", "x = load()\n", "x = load()\n  .filter(f)\n").startswith("changed")


class TestShortCode:
    def test_the_same_line_in_another_function_is_not_it(self, fate):
        before = "def a():\n    return None\n\n\ndef b():\n    return 1\n"
        after = "def a():\n    return 1\n\n\ndef b():\n    return None\n"
        assert fate("a.py#L2", before, after) == "changed a.py#L2-L2"

    def test_it_is_followed_when_its_class_is_renamed(self, fate):
        assert (
            fate("a.py#L3", in_class("A", TOTAL), "\n" + in_class("B", TOTAL)) == "moved a.py#L4-L4"
        )

    def test_but_not_if_it_was_indented_too(self, fate):
        after = in_class("B", TOTAL.replace("    return", "        return"))
        assert fate("a.py#L6", in_class("A", TOTAL), after).startswith("changed")

    def test_it_is_followed_when_its_function_is_renamed_unless_it_had_a_copy(self, fate):
        after = "\n" + TOTAL.replace("total", "sum_up")
        assert fate("a.py#L4", TOTAL, after) == "moved a.py#L5-L5"
        assert fate("a.py#L4", TOTAL + after, after)[:4] in ("chan", "gone")

    def test_a_setting_is_not_mistaken_for_its_like_under_another_key(self, fate):
        text = "db:\n  timeout: {}\nweb:\n  timeout: {}\n"
        assert fate("a.yml#L2", text.format(30, 5), text.format(60, 30)) == "changed a.yml#L2-L2"

    @pytest.mark.parametrize(
        ("cite", "text"),
        [
            ("a.py#L3", "def f():\n    if a:\n        g(ONE)\n    else:\n        g(TWO)\n"),
            ("a.js#L2", "if (a) {\n  g(ONE)\n} else {\n  g(TWO)\n}\n"),
            ("a.css#L2", "a {\n  color: ONE;\n}\nb {\n  color: TWO;\n}\n"),
            ("a.ini#L2", "[a]\ncolour = #ONE\n[b]\ncolour = #TWO\n"),
        ],
    )
    def test_nor_for_one_in_another_block(self, fate, cite, text):
        swapped = text.replace("ONE", "*").replace("TWO", "ONE").replace("*", "TWO")
        assert fate(cite, text, swapped).startswith("changed")

    def test_a_line_of_plain_text_is_followed_to_another_file(self, fate):
        before = {"a.txt": "one\nthe cap is forty\nthree\n", "b.txt": "x\n"}
        after = {"a.txt": "one\nthree\n", "b.txt": "x\nthe cap is forty\n"}
        assert fate("a.txt#L2", before, after) == "moved b.txt#L2-L2"


class TestCodeThatAppearsTwice:
    EDITED = TOTAL.replace("+=", "-=")

    @pytest.mark.parametrize("cite", ["a.py#L1-L5", "a.py#L4", "a.py::total", "a.py"])
    def test_a_copy_in_another_file_does_not_stand_in(self, fate, cite):
        before = {"a.py": TOTAL, "b.py": TOTAL}
        assert fate(cite, before, {"a.py": self.EDITED, "b.py": TOTAL}).startswith("changed a.py")
        assert fate(cite, before, {"b.py": TOTAL}) == "gone"
        assert fate(cite, before, {"a.py": "\n" + TOTAL, "b.py": self.EDITED})[:5] != "chang"
        assert fate(cite, before, {"s/a.py": TOTAL, "s/b.py": TOTAL}).startswith("moved s/a.py")

    def test_nor_does_one_in_another_class(self, fates):
        before, cites = in_class("A", TOTAL) + in_class("B", TOTAL), ["a.py#L2-L6", "a.py#L8-L12"]
        after = in_class("B", TOTAL) + in_class("A", self.EDITED)
        found = fates(cites, {"a.py": before}, {"a.py": after})
        assert found == ["changed a.py#L8-L12", "moved a.py#L2-L6"]
        found = fates(cites, {"a.py": before}, {"a.py": in_class("B", TOTAL)})
        assert found == ["gone", "moved a.py#L2-L6"]

    def test_nor_one_whose_branch_took_its_place(self, fate):
        one, two = (
            f"    if {x}.is_ready(a, b, c):\n        go()\n        {x}.end(a, b, c, d, e)\n"
            for x in "xy"
        )
        after = f"def f():\n{two}{one.replace('go', 'stop')}"
        assert fate("a.py#L3", f"def f():\n{one}{two}", after).startswith("changed")

    def test_nor_one_of_the_same_name(self, fates):
        cites = ["a.py#L1-L5", "a.py#L6-L10"]
        found = fates(cites, {"a.py": TOTAL * 2}, {"a.py": "\n" + TOTAL + self.EDITED})
        assert found == ["moved a.py#L2-L6", "changed a.py#L7-L11"]

    @pytest.mark.parametrize(
        ("steps", "expected"),
        [
            ("open() flush() write() flush()", ["fresh 3", "fresh 5"]),
            ("open() sync() write() flush()", ["changed 3", "fresh 5"]),
            ("open() write() flush()", ["gone", "moved 4"]),
            ("open() flush() write()", ["fresh 3", "gone"]),
            ("begin() flush() put() sync()", ["fresh 3", "changed 5"]),
            ("flush() open() flush() write() flush()", ["moved 4", "moved 6"]),
            ("open() sync() write() flush() close() flush()", ["changed 3", "moved 7"]),
        ],
    )
    def test_two_lines_of_one_function(self, fates, steps, expected):
        def function(calls):
            return {"a.py": "def save():\n" + "".join(f"    {one}\n" for one in calls.split())}

        before = function("open() flush() write() flush()")
        found = fates(["a.py#L3", "a.py#L5"], before, function(steps))
        states = [one.partition(" ")[0] for one in found]
        for state, now, wanted in zip(states, found, expected, strict=True):
            if wanted[0] in "fm":
                assert f"{state} {now.rpartition('L')[2]}" == wanted
            else:
                assert state in ("changed", "gone")


class TestCodeThatDoesNotParse:
    @pytest.mark.parametrize("above", ["x = f(\n", "x = [{)\n", 'x = "\n', 'x = """\n', "def (:\n"])
    @pytest.mark.parametrize(("lines", "now"), [("L1-L5", "L2-L6"), ("L2", "L3-L3")])
    def test_a_fault_above_hides_nothing(self, fate, above, lines, now):
        assert fate(f"a.py#{lines}", TOTAL, above + TOTAL) == f"moved a.py#{now}"
        assert fate(f"a.py#{lines}", TOTAL, above + TOTAL.replace("0", "1"))[:5] in (
            "chang",
            "gone",
        )

    @pytest.mark.parametrize("above", ["f(\n", "x = `\n", "}\n", "/*\n"])
    def test_nor_in_javascript(self, fate, above):
        text = "function f(a) {\n  return a + 1\n}\n"
        assert fate("a.js::f", text, above + text) == "fresh a.js#L2-L4"

    def test_it_can_be_cited_and_is_found_once_mended(self, fate):
        broken = "x = f(\n" + TOTAL
        assert fate("a.py::total", broken, TOTAL) == "fresh a.py#L1-L5"
        assert fate("a.py#L2-L6", broken, broken.replace("0", "1")) == "changed a.py#L2-L6"
