import random

import pytest

from gitmem.model.document import Document
from gitmem.model.list_editing import set_items
from gitmem.model.word_lists import as_line, from_line

WORDS = ["db", "Smith, John", "x y", "8", 'say "hi"', '"quoted"', "a;b", "日本、語", "c#"]
SHAPES = {
    "block": ("tags:  # all\n", "  - {}  # about {}\n", ""),
    "unindented": ("tags:\n", "# above\n- {}  # about {}\n", ""),
    "flow": ("tags: [\n", "  {},  # about {}\n", "]\n"),
}


def test_a_line_of_words_reads_back_whole():
    assert from_line(as_line(WORDS)) == WORDS
    assert as_line(WORDS[:3]) == 'db, "Smith, John", x y'
    assert from_line('#a #b,, "c, d" , "open') == ["a", "b", "c, d", '"open']


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("shape", SHAPES)
def test_items_that_stay_keep_their_comments(shape, newline):
    opening, item, closing = SHAPES[shape]
    chance = random.Random(shape)
    for _ in range(60):
        old = [word for word in "abcdef" if chance.random() < 0.6] or ["a"]
        new = [word for word in old if chance.random() < 0.7]
        for word in chance.sample(WORDS, chance.randint(not new, 3)):
            new.insert(chance.randint(0, len(new)), word)
        listed = opening + "".join(item.format(word, word) for word in old) + closing
        text = f"---\n{listed}type: fact  # last\n---\nBody\n".replace("\n", newline)
        edited = set_items(Document(text), "tags", new)
        assert edited.fields == {"tags": new, "type": "fact"}
        assert all(f"# about {word}" in edited.text for word in old if word in new)
        assert edited.text.endswith(text[text.index("type:") :])
