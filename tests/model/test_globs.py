import pytest

from gitmem import GitmemError
from gitmem.model.globs import matching_glob
from gitmem.model.parsing import parse


def applies(value, path, key="applies_to"):
    memory = parse("rule.md", f"---\n{key}: {value}\n---\nA rule.\n".encode())
    assert memory.problems == []
    return matching_glob(memory.fields.applies_to, path) is not None


@pytest.mark.parametrize(
    ("value", "inside", "outside"),
    [
        ('"*.go"', "cmd/tool/main.go", "main.gone"),
        ("src/**/*.ts", "src/a.ts", "lib/src/a.ts"),
        ("src/api", "src/api/v1/users.py", "src/apiary.py"),
        ("./setup.py", "setup.py", "docs/setup.py"),
        ('"*.{ts,tsx}, docs/*.md"', "docs/a.md", "docs/deep/a.md"),
        ('["web/**/*.{ts,tsx}"]', "web/a/b.tsx", "web/a/b.js"),
        ('[src, "!src/generated"]', "src/a.py", "src/generated/a.py"),
        ('["app/[id]/page.tsx"]', "app/[id]/page.tsx", "app/x/page.tsx"),
        ('"*.[ch]"', "a.h", "a.o"),
        (r"src\api\*.py", "src/api/a.py", "src/a.py"),
    ],
)
def test_a_glob_takes_in_some_files(value, inside, outside):
    assert applies(value, inside)
    assert not applies(value, outside)


def test_the_key_is_read_however_it_is_spelt():
    assert applies("src", "src/a.py", key="appliesTo")
    assert applies("src", "src/a.py", key="applies-to")


@pytest.mark.parametrize("glob", ["[z-a]", "!", "{1..999}", "*a" * 20, "../api/*.py"])
def test_a_glob_that_cannot_be_used_is_refused(store, glob):
    with pytest.raises(GitmemError, match="applies_to"):
        store.add("A rule", applies_to=glob)


def test_both_keys_can_still_be_relations(store):
    rule, other = store.add("A rule").id, store.add("The billing service").id
    store.link(rule, "applies_to", other)
    store.link(rule, "when", other)
    assert {link.rel for link in store.show(rule).links} == {"applies_to", "when"}
    assert store.check().problems == ()


def test_when_counts_like_a_title(store):
    store.add("Tidy up\n\nReviewers leave comments.")
    routine = store.add("Reply in each thread", when="Answering the comments of reviewers").id
    assert store.search("reviewers comments").results[0].id == routine
