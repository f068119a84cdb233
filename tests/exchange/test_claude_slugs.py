import pytest

from gitmem.exchange.claude_slugs import folder_named, slug_of

TOP = "/tmp/tmp.8IepKpWNqK/"


@pytest.mark.parametrize(
    ("folder", "start", "end"),
    [
        (TOP + "a_b" * 40 + "/" + "cd." * 30 + "x", "-tmp-tmp-8IepKpWNqK-a-ba-b", "cd-cd-x5lyns"),
        (
            TOP + "caf\xe9 \U0001f600 e\u0301/" + "z" * 190,
            "-tmp-tmp-8IepKpWNqK-caf-----e--z",
            "z-6ts1ze",
        ),
    ],
)
def test_a_long_slug_is_the_one_that_claude_code_made_for_that_folder(folder, start, end):
    slug = slug_of(folder)
    assert slug.startswith(start) and slug.endswith(end) and slug.rindex("-") == 200


def test_a_cut_slug_leads_back_to_its_own_folder(tmp_path):
    deep = tmp_path / ("a" * 120) / ("b" * 120)
    folders = [tmp_path / "my.shop", deep, deep / "one", deep / "two" / "three"]
    for folder in folders:
        folder.mkdir(parents=True)
    (deep / "circle").symlink_to(deep)
    assert [folder_named(slug_of(str(one))) for one in folders] == list(map(str, folders))
    assert folder_named(slug_of(str(deep / "gone"))) is None
