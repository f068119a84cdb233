from dataclasses import replace

from gitmem.model.form import form_of, merge_forms
from gitmem.model.parsing import parse

BLOCK = "host: db\nuser: app\nport: 5432"
NOTE = f"""\
---
tags: [db, "Smith, John"]  # who
applies_to: ["*.{{ts,tsx}}"]
---
## Staging

{BLOCK}

## Production

{BLOCK}
"""
BASE = form_of(parse("note.md", NOTE.encode()))


def in_production(text, old, new):
    before, _, after = text.rpartition(old)
    return before + new + after


def test_each_change_stays_in_its_own_block():
    saved = form_of(parse("note.md", in_production(NOTE, "5432", "6432").encode()))
    for key in ("body", "file"):
        draft = replace(BASE, **{key: in_production(getattr(BASE, key), "app", "admin")})
        merged = merge_forms(BASE, draft, saved)
        expected = in_production(getattr(saved, key), "app", "admin")
        assert (merged.form, merged.conflicts) == (replace(saved, **{key: expected}), ())


def test_lists_are_joined_and_a_half_typed_value_survives():
    draft = replace(BASE, tags=BASE.tags + ", mine", importance="1x", status="open", when="a: b")
    saved = replace(BASE, tags='"Smith, John"', applies_to="*.{ts,tsx}\n*.go", status="done")
    merged = merge_forms(BASE, draft, saved)
    assert merged.form == replace(draft, tags='"Smith, John", mine', applies_to=saved.applies_to)
    assert merged.conflicts == ("status: changed on both sides; the other value was done",)


def test_both_versions_of_a_line_stay_and_the_file_gets_no_note():
    draft = replace(BASE, file=in_production(NOTE, "5432", "1"))
    merged = merge_forms(BASE, draft, replace(BASE, file=in_production(NOTE, "5432", "2")))
    assert merged.form.file == in_production(NOTE, "5432", "1\nport: 2")
    assert len(merged.conflicts) == 1
