import os
import shlex
import signal
import sys
from pathlib import Path

import pytest
from support import Cli, code_repository, git, write

from gitmem import GitmemError, Store
from gitmem.sessions import proving, run_command

CHECK = ["sh", "-c", 'exit "$OUTCOME"']


@pytest.fixture(params=["own repository", "tracked"])
def any_project(request, tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "shop"))
    tracked = request.param == "tracked"
    store = Store.init(tracked=tracked, commit="auto")
    store.add("Kiln")
    return store


@pytest.fixture
def kiln(store):
    return store.add("Kiln").id


@pytest.fixture
def check(monkeypatch):
    def run(store, outcome, **options):
        monkeypatch.setenv("OUTCOME", str(outcome))
        return store.prove("kiln", CHECK, **options)

    return run


def test_a_run_is_committed_without_its_output(any_project):
    head = git(".", "rev-parse", "HEAD")
    proof = any_project.prove(
        "kiln", ["sh", "-c", "echo $((6*7))x; echo warn >&2"], actor="human:A"
    )
    run = proof.run
    assert (run.exit_status, run.commit, run.dirty, run.actor) == (0, head, False, "human:A")
    assert Path(run.output).read_text() == "42x\nwarn\n"
    assert "/gitmem/local/" in run.output
    shown = git(any_project.path, "show", proof.commit)
    assert "Gitmem-Action: prove" in shown and "6*7" in shown and "42x" not in shown
    assert any_project.show("kiln").trust == "unverified"


def test_runs_are_fragile_only_if_they_disagree_on_the_same_code(any_project, check):
    assert not check(any_project, 1).fragile
    write(".", {"src/app.py": "mended\n"})
    assert not (edited := check(any_project, 0)).fragile and edited.run.dirty
    write(".", {"src/new.py": "untracked\n"})
    assert not check(any_project, 1).fragile
    git(".", "add", "src")
    git(".", "commit", "-qm", "The same files, now committed")
    assert check(any_project, 0).fragile
    assert not any_project.prove("kiln", ["false"]).fragile
    assert any_project.sessions().summary.metrics.fragile_step_rate == 2 / 5


def test_what_a_run_leaves_behind_is_no_new_code(any_project):
    flaky = ["sh", "-c", "echo x >> count; test $(wc -l < count) = 3"]
    assert [any_project.prove("kiln", flaky).fragile for _ in range(3)] == [False, False, True]


def test_confirming_is_never_a_persons_review_and_lasts_while_text_and_command_hold(
    store, kiln, check
):
    def trust():
        return store.show(kiln).trust

    assert (check(store, 3, confirm=True).confirmed, trust()) == (False, "unverified")
    assert check(store, 0, confirm=True, actor="human:Ada").confirmed
    assert trust() == "machine-confirmed"
    store.prove(kiln, ["false"])
    assert trust() == "machine-confirmed"
    assert (check(store, 1).confirmed, trust()) == (False, "unverified")
    check(store, 0, confirm=True)
    store.edit(kiln, append="More.")
    assert (check(store, 0).confirmed, trust()) == (False, "unverified")


def test_a_memory_that_changes_during_the_run_is_not_confirmed(store, kiln):
    append = ["sh", "-c", 'echo Other >> "$0"', str(store.path / "fact/kiln.md")]
    proof = store.prove(kiln, append, confirm=True)
    assert (proof.passed, proof.confirmed, store.show(kiln).trust) == (True, False, "unverified")
    assert "Other" in store.show(kiln).body


def test_the_outcome_starts_a_line_of_its_own(cli, kiln):
    assert cli("prove", kiln, "--", "printf", "hot").stdout.startswith("hot\npassed")


def test_a_stored_command_is_never_run(store, cli, kiln, home):
    store.prove(kiln, ["touch", str(home / "ran")], confirm=True)
    (home / "ran").unlink()
    assert cli.error("prove", kiln, "--confirm", status=2)["code"] == "usage"
    assert f"confirmed by  touch {home}/ran" in cli("show", kiln).stdout
    cli("sessions")
    assert not (home / "ran").exists()


@pytest.mark.parametrize(
    ("name", "arguments", "options", "code"),
    [
        ("nothing", [], {}, "not-found"),
        ("broken", [], {}, "frontmatter"),
        ("kiln", ["ghp_" + "a" * 36], {}, "secret"),
        ("kiln", ["x" * 2000], {}, "invalid-input"),
        ("kiln", [], {"if_revision": "0" * 40}, "stale-revision"),
    ],
)
def test_what_would_refuse_the_record_does_so_before_the_run(
    store, kiln, home, name, arguments, options, code
):
    write(store.path, {"broken.md": '---\ntitle: "open\n---\nbody'})
    with pytest.raises(GitmemError) as refused:
        store.prove(name, ["sh", "-c", "touch ran", *arguments], **options)
    assert refused.value.code == code
    assert not (home / "ran").exists()


def test_a_program_that_is_missing_is_no_evidence(store, kiln):
    with pytest.raises(GitmemError, match="'no such' cannot be run"):
        store.prove(kiln, ["no such"])
    assert store.sessions().nodes == ()


def test_a_repeated_op_id_runs_nothing(store, kiln, home):
    first, again = (store.prove(kiln, ["sh", "-c", "echo >> ran"], op_id="one") for _ in "12")
    assert (first, (home / "ran").read_text()) == (again, "\n")


@pytest.mark.parametrize(
    "word", ["[[ -f x ]]", "[[kiln]]", "a: b # c, {d}", "two\nlines", "\x1b[31m", "語 'q' \"", ""]
)
def test_any_command_reads_back_as_typed_and_is_no_link(store, kiln, word):
    assert shlex.split(store.prove(kiln, ["true", word], confirm=True).run.command) == [
        "true",
        word,
    ]
    memory = store.show(kiln)
    assert (memory.links, memory.problems, memory.trust) == ((), (), "machine-confirmed")


def test_the_header_keeps_the_latest_runs_and_what_people_wrote_there(store, monkeypatch):
    monkeypatch.setattr(proving, "MOST_RUNS", 2)
    monkeypatch.setattr(run_command, "KEPT_OUTPUTS", 1)
    start = "\ufeff---\r\nEvidence:\r\n  - the March report  # by hand\r\n"
    write(store.path, {"kiln.md": start + "---\r\nKiln\r\n"})
    for number in "123":
        store.prove("kiln", ["true", number])
    runs = [node.run for node in store.sessions().nodes if node.type == "execution"]
    assert [(run.command, bool(run.output)) for run in runs] == [
        ("true 1", False),
        ("true 2", False),
        ("true 3", True),
    ]
    assert b"true 1" not in store.raw("kiln") and b"true 2" in store.raw("kiln")
    assert store.raw("kiln").startswith(start.encode())


def test_only_the_end_of_a_long_output_is_kept_and_all_is_passed_on(store, kiln):
    seen = []
    flood = [sys.executable, "-c", "print('x' * 3_000_000 + 'end')"]
    kept = Path(store.prove(kiln, flood, on_output=seen.append).run.output).read_bytes()
    assert (len(kept), kept[-4:], len(b"".join(seen))) == (
        run_command.KEPT_BYTES,
        b"end\n",
        3_000_004,
    )


def test_a_signal_is_a_failure_and_a_server_left_running_is_not_waited_for(store, kiln):
    assert store.prove(kiln, ["sh", "-c", "kill -9 $$"]).run.exit_status == 137
    server = int(
        Path(store.prove(kiln, ["sh", "-c", "sleep 600 & echo $!"]).run.output).read_text()
    )
    os.kill(server, signal.SIGKILL)  # This raises if it has ended.


def test_the_command_line_passes_output_on_and_keeps_json_clean(store, kiln):
    cli = Cli(store.path)
    assert cli("prove", kiln, "--", "echo", "--json").stdout.startswith("--json\npassed echo")
    failed = cli.json("prove", kiln, "--", "sh", "-c", "echo noise; exit 7", status=1)
    assert (failed["passed"], failed["run"]["exit_status"], failed["id"]) == (False, 7, kiln)


def test_the_kept_output_holds_no_secret(store):
    token = "ghp_" + "a1" * 18
    printed = f"\x1b[31m{token}\x1b[0m postgres://app:hunter2@db API_KEY=hunter3 ok\n"
    program = (
        f"import sys; sys.stdout.write(bytes.fromhex('{printed.encode().hex()}').decode() * 9000)"
    )
    proof = store.prove(store.add("It runs").id, [sys.executable, "-c", program])
    kept = Path(proof.run.output).read_text()
    assert kept.endswith("[redacted]\x1b[0m postgres://app:[redacted]@db API_KEY=[redacted] ok\n")
    assert "a1a1" not in kept and "hunter" not in kept
