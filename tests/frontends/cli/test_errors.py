import subprocess

import pytest
from support import PROGRAM, write


@pytest.fixture(autouse=True)
def notes(store):
    write(store.path, {"pool.md": "# Pool", "api/setup.md": "", "web/setup.md": ""})


@pytest.mark.parametrize(
    ("command", "status", "code"),
    [
        ("edit pool --replace x y", 1, "no-match"),
        ("--store nowhere list", 1, "no-store"),
        ("undo", 1, "nothing-to-undo"),
        (f"add ghp_{'a' * 36}", 1, "secret"),
        ("frobnicate", 2, "usage"),
        ("show", 2, "usage"),
        ("list --limit -1", 2, "usage"),
        ("add x --set novalue", 2, "usage"),
        ("add x --tpye task", 2, "usage"),
        ("review pool", 2, "usage"),
        ("edit pool", 2, "usage"),
        ("--personal --store . list", 2, "usage"),
        ("retire pool", 2, "needs-reason"),
        ("show walrus", 3, "not-found"),
        ("rm setup", 3, "ambiguous-name"),
        ("rm pool --if-revision 0000000", 4, "stale-revision"),
        ("mv pool api/setup", 4, "name-taken"),
    ],
)
def test_a_failure_has_a_status_a_code_and_a_hint(cli, command, status, code):
    error = cli.error(*command.split(), status=status)
    assert error.keys() == {"code", "message", "hint"}
    assert error["code"] == code
    assert error["message"] and error["hint"]


def test_a_usage_error_before_the_json_flag_is_still_json(cli):
    assert cli("list", "--nope", "--json", status=2).stdout.startswith('{"error"')


def test_for_people_an_error_goes_to_standard_error(cli):
    done = cli("show", "pol", status=3)
    assert done.stdout == ""
    assert done.stderr == "error: no memory is named 'pol'\nhint: Did you mean pool?\n"


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "search" in cli("serach", "x", status=2).stderr


def test_commit_fails_if_it_has_to_leave_a_file(cli, store):
    write(store.path, {"key.md": "ghp_" + "a" * 36})
    assert cli.json("commit", status=1)["held"] == ["key.md"]


def test_bytes_that_are_not_utf8_are_refused(cli):
    assert cli.error("add", b"caf\xe9", status=2)["code"] == "encoding"


def test_a_reader_that_leaves_early_causes_no_noise(store):
    write(store.path, {"long.md": "line\n" * 50_000})
    done = subprocess.run(
        ["sh", "-c", '"$0" show long | head -1', PROGRAM], cwd=store.path, capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"long\n", b"")
