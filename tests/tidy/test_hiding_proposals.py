from support import code_repository, write

from gitmem import Store


def test_a_stale_citation_is_hidden_until_its_code_changes_again(tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "project"))
    code = "def timeout():\n    return 5\n"
    write(".", {"src/app.py": code})
    store = Store.init()
    store.add("The timeout is five seconds.", cite="src/app.py::timeout")
    write(".", {"src/app.py": code.replace("5", "30")})
    (proposal,) = store.tidy().results
    assert proposal.label == "Dispute it"

    store.tidy(reject=proposal.key)
    write(".", {"src/app.py": "import os\n\n\n" + code.replace("5", "30")})
    assert (store.tidy().total, store.tidy().hidden) == (0, {"stale": 1})
    assert store.tidy(hidden=True).results == (proposal,)
    store.tidy(unhide=proposal.key)
    assert store.tidy().results == (proposal,)

    store.tidy(reject=proposal.key)
    write(".", {"src/app.py": code.replace("5", "60")})
    assert (store.tidy().total, store.tidy().hidden) == (1, {})
