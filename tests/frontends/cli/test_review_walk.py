from support import ids

ASKED = "uit"


def queue(store, *titles):
    for title in reversed(titles):
        store.add(title)


def test_one_key_decides_each_memory(terminal, store):
    queue(store, "Good", "Past", "Wrong", "Later")
    keys = [(ASKED, "a"), (ASKED, "r"), ("Why", "Over\n"), (ASKED, "d"), ("Why", "No\n")]
    assert "2 still to review" in terminal("review", keys=[*keys, (ASKED, "s")])
    assert store.show("good").trust == "human-reviewed"
    assert store.show("past").fields["retired"]["reason"] == "Over"
    assert store.show("wrong").inactive == ("disputed",)
    assert store.log("later").total == 1


def test_after_an_edit_the_same_memory_is_asked_again(terminal, store, editor):
    queue(store, "Pool")
    terminal("review", keys=[(ASKED, "e"), (ASKED, "a")], env=editor('echo More >> "$1"'))
    memory = store.show("pool")
    assert (memory.body, memory.trust) == ("Pool\nMore", "human-reviewed")


def test_an_interrupt_keeps_the_decisions_so_far(terminal, store):
    queue(store, "One", "Two")
    terminal("review", keys=[(ASKED, "a"), (ASKED, "\x03")], status=130)
    assert ids(store.list(to_review=True)) == ["fact/two"]


def test_piped_it_lists_them(cli, store):
    queue(store, "One", "Two")
    assert [line.split()[1] for line in cli("review").stdout.splitlines()] == [
        "fact/one",
        "fact/two",
    ]
