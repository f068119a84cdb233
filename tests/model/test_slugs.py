import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.slugs import fault_in_id, slugify


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Read/write split", "read-write-split"),
        ("../up", "up"),
        ("Nul", "nul-memory"),
        ("Don't retry", "dont-retry"),
        ("Cafe\u0301 Привет", "caf\u00e9-привет"),
        ("हिन्दी भाषा", "हिन्दी-भाषा"),
        ("語" * 120, "語" * 26),
        ("word " * 40, "-".join(["word"] * 16)),
        ("🐛", "memory"),
    ],
)
def test_slugs(title, slug):
    assert slugify(title, "memory") == slug


@given(st.text() | st.text("aé語𠀀 .", min_size=20, max_size=120))
def test_any_title_gives_a_short_legal_name(title):
    slug = slugify(title, "memory")
    assert fault_in_id(slug) is None
    assert len(slug.encode()) <= 80


@pytest.mark.parametrize(
    "name", ["../a", "/a", "a//b", ".git/a", "a.", "a /b", "a:b", "a#b", "a\\b", "x/COM1.txt", ""]
)
def test_ids_that_cannot_name_a_file(name):
    assert fault_in_id(name)
