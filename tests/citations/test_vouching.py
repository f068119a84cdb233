"""Pinning changed code again: it follows the code, and covers only what was shown."""

import pytest
from support import Cli, ids

from gitmem import GitmemError

ABOVE = '"""Charges cards."""\n'
MOVED = """\
def bill(provider, payment):
    key = payment.idempotency_key
    for attempt in range(5):
        answer = provider.send(payment.total, key=key, timeout=2**attempt)
        if answer.is_final:
            return answer
    return None
"""


@pytest.fixture
def shifted(project):
    """The function was cited by its lines. It is now four lines lower, and edited."""
    project.store.add("Retries", cite="pay/retry.py#L6-L12")
    project.store.review("retries", "accept", actor="human:ada")
    project.change(ABOVE, f"{ABOVE}import a\nimport b\nimport c\nimport d\n")
    project.change("2**attempt", "30")
    return project


@pytest.mark.parametrize(
    ("cite", "cited"),
    [
        ("pay/retry.py#L6-L12", "pay/retry.py#L10-L16"),
        ("./pay/retry.py:6-12", "pay/retry.py#L10-L16"),
        ("pay/retry.py#L10-L16", "pay/retry.py#L10-L16"),
        ("pay/retry.py::charge", "pay/retry.py::charge"),
    ],
)
def test_citing_again_follows_the_code_and_replaces_the_citation(shifted, cite, cited):
    shifted.store.edit("retries", cite=cite)
    memory = shifted.store.show("retries")
    assert [(one.resource, one.state) for one in memory.sources] == [(cited, "fresh")]
    assert memory.trust == "unverified"


def test_citing_other_code_leaves_the_stale_citation(shifted):
    shifted.store.edit("retries", cite="pay/retry.py::LIMIT")
    assert shifted.states() == ["changed pay/retry.py#L10-L16", "fresh pay/retry.py#L7-L7"]


def test_a_review_names_the_code_that_it_saw(shifted):
    seen = [one.digest for one in shifted.store.cited_code("retries")]
    shifted.change("timeout=30", "timeout=99")
    for shown in (seen, []):
        with pytest.raises(GitmemError) as refusal:
            shifted.store.review("retries", "accept", shown=shown)
        assert refusal.value.code == "code-changed" and "timeout=99" in refusal.value.hint
    seen = [one.digest for one in shifted.store.verify().results]
    shifted.change("import a\n", "")
    shifted.store.review("retries", "accept", shown=seen)
    assert shifted.states() == ["fresh pay/retry.py#L9-L15"]


def test_the_command_line_refuses_once_with_the_new_diff(shifted):
    cli = Cli(shifted.folder)
    cli("verify", status=1)
    shifted.change("timeout=30", "timeout=99")
    assert "\n+        answer = provider" in cli("review", "retries", "accept", status=4).stderr
    cli("review", "retries", "accept")
    assert shifted.store.verify().ok


@pytest.mark.parametrize("is_committed", [True, False])
def test_code_that_was_moved_and_renamed_has_a_likely_successor(project, is_committed):
    project.write({"pay/refund.py": MOVED.replace("bill", "refund").replace("send", "undo")})
    project.commit()
    if not is_committed:  # Git then lacks the cited code.
        project.change("range(LIMIT)", "range(LIMIT + 1)")
    project.store.add("Retries reuse the idempotency key", cite="pay/retry.py::charge")
    project.write({"pay/retry.py": "LIMIT = 3\n", "pay/refund.py": MOVED.replace("bill", "refund")})
    assert [(one.state, one.successor) for one in project.store.verify().results] == [
        ("gone", None)
    ]
    project.write({"billing/cards.py": MOVED})
    (found,) = project.store.verify().results
    assert (found.state, found.successor) == ("gone", "billing/cards.py::bill")
    told = project.store.context("do retries reuse the idempotency key?").text
    assert "is gone" in told and "billing/cards.py::bill" in told
    with pytest.raises(GitmemError, match="is gone") as refusal:
        project.store.edit(found.id, cite="pay/retry.py::charge")
    assert "billing/cards.py::bill" in refusal.value.hint
    project.store.edit(found.id, cite=found.successor)
    assert project.states() == ["fresh billing/cards.py#L1-L7"]


def test_another_value_for_the_same_code_is_caught_by_add_and_tidy(project):
    store, cite = project.store, "pay/retry.py::charge"
    old = store.add("Default timeout is 5 seconds per operation, as the bank asks.", cite=cite)
    assert not store.add("The default timeout is 9 seconds", cite="pay/retry.py::LIMIT").conflicts
    store.rm("the-default-timeout-is-9-seconds")
    assert not store.add("A charge is tried 3 times", cite=cite).conflicts
    new = store.add("The default timeout is 30 seconds", cite="pay/retry.py#L9")
    assert new.conflicts == new.similar == (old.id,)
    (proposal,) = store.tidy(kind="conflict").results
    assert proposal.ids == (new.id, old.id) and "same code" in proposal.reason
    store.tidy(accept=proposal.key)
    assert old.id not in ids(store.list())
