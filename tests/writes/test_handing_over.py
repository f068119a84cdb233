import pytest

from gitmem import InvalidInput, Store


def test_what_leaves_the_personal_store_does_not_link_to_its_user(store):
    personal = Store.init(personal=True)
    added = personal.add("I like tabs", type="preference")
    assert [link.target for link in personal.show(added.id).links] == ["self"]
    personal.mv(added.id, to_store=store.path)
    assert store.show(added.id).links == ()
    with pytest.raises(InvalidInput, match="stays in the personal store"):
        personal.mv("self", to_store=store.path)
