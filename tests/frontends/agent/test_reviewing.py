"""The agent that changes code does the review."""

import re
import subprocess

import pytest
from support import git, write

from gitmem.frontends.agent.hooks.reviewing import CHOICES

TEXT = "Charges reuse the order's key"
CITE = "src/pay.py::charge"


@pytest.fixture
def session(project, store, fire, monkeypatch):
    monkeypatch.setenv("GITMEM_SESSION", "s1")

    class Session:
        memory = store.add(TEXT, cite=CITE).id

        def event(self, name, session="s1", remind=False, **payload):
            common = {"hook_event_name": name, "session_id": session, "cwd": str(project)}
            output = fire("claude-code", common | payload, remind) or {}
            return output.get("reason") or output.get("hookSpecificOutput", {}).get(
                "additionalContext", ""
            )

        def change(self, old, new):
            file = project / "src/pay.py"
            assert old in file.read_text()
            file.write_text(file.read_text().replace(old, new))

        def edit(self, old, new):
            self.change(old, new)
            given = {"file_path": str(project / "src/pay.py")}
            return self.event("PostToolUse", tool_name="Edit", tool_input=given)

        def shell(self, name="PostToolUse", **more):
            return self.event(name, tool_name="Bash", tool_input={"command": "make fix"}, **more)

        def stop(self):
            return self.event("Stop", remind=True)

    return Session()


def revision_in(text):
    return re.search(r"revision:? (\w{40})", text)[1]


def test_an_edit_is_told_once_for_each_change_even_if_the_memory_was_told(session):
    session.event("SessionStart")
    assert CHOICES not in session.edit("def charge", "# Pays.\ndef charge")
    notice = session.edit("order.key", "new_key()")
    assert notice.count(TEXT) == 1 and CHOICES in notice
    assert session.edit("# Pays.", "# Pays up.\n") == session.shell() == ""
    assert TEXT in session.edit("new_key()", "None")


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
@pytest.mark.parametrize("has_started", [True, False])
def test_any_shell_command_is_noticed(session, event, has_started):
    if has_started:
        session.event("SessionStart")
    session.change("order.key", "new_key()")
    assert TEXT in session.shell(event)
    assert session.shell(event) == ""


def test_with_nothing_changed_no_process_starts(session, monkeypatch):
    session.change("order.key", "new_key()")
    session.event("SessionStart")
    monkeypatch.setattr(subprocess, "run", None)
    assert session.shell() == session.shell(session="new") == ""


def test_what_others_changed_is_not_the_agents(session):
    session.change("order.key", "new_key()")
    session.event("SessionStart")
    assert CHOICES not in session.edit("def charge", "import os\ndef charge")
    session.change("new_key()", "None")
    session.event("UserPromptSubmit", prompt="go on")
    assert session.shell() == ""


def test_a_minor_change_is_not_told(session):
    session.event("SessionStart")
    assert CHOICES not in session.edit("charge(order):", "charge(order: dict) -> int:")


def test_a_memory_saved_in_the_session_and_code_that_moved_are_watched(session, store, project):
    session.event("SessionStart")
    store.add("The app prints its folder", cite="src/app.py")
    write(project, {"src/app.py": "exit(1)\n"})
    assert "prints its folder" in session.shell()
    git(project, "mv", "src/pay.py", "src/billing.py")
    assert session.shell() == ""
    write(
        project, {"src/billing.py": "def charge(order):\n    return provider.charge(order.total)\n"}
    )
    assert TEXT in session.shell()


def test_the_reminder_names_those_left_open_once(session, store):
    other = store.add("Charges go to the provider", cite=CITE).id
    session.event("SessionStart")
    session.edit("order.key", "new_key()")
    store.review(other, "accept", session="s1")
    reminder = session.stop()
    assert session.memory in reminder and other not in reminder
    assert session.event("UserPromptSubmit", prompt=reminder) == session.stop() == ""


@pytest.mark.anyio
async def test_one_call_says_that_it_holds_for_the_code_that_was_shown(session, store, connected):
    store.review(session.memory, "accept", actor="human:ada")
    session.change("order.key", "new_key()")
    async with connected() as agent:
        assert "> +    return provider.charge(order.total, key=new_key())" in await agent(
            "read", id=session.memory
        )
        session.change("new_key()", "None")
        assert "key=None" in await agent("still_holds", id=session.memory, fails=True)
        await agent("still_holds", id=session.memory)
        assert "not stale" in await agent("still_holds", id=session.memory)
    memory = store.show(session.memory)
    assert (memory.stale, memory.trust) == (False, "unverified")


@pytest.mark.anyio
async def test_an_agent_pages_through_the_stale(session, store, connected):
    names = {session.memory, *(store.add(f"{TEXT}{'!' * n}", cite=CITE).id for n in (1, 2))}
    async with connected() as agent:
        assert await agent("recall", stale=True) == "No memory is stale."
        session.change("order.key", "new_key()")
        first = await agent("recall", stale=True, limit=2)
        second = await agent("recall", stale=True, limit=2, offset=2)
    assert "Offset 2 goes on" in first and "goes on" not in second
    assert sorted(re.findall(r"(?m)^- (\S+)", first + "\n" + second)) == sorted(names)


@pytest.mark.anyio
@pytest.mark.parametrize("supersedes", [True, False])
async def test_tools_and_hooks_follow_the_checkout(session, project, store, connected, supersedes):
    new = "Charges make a fresh nonce"
    async with connected() as agent:
        git(project, "checkout", "-qb", "nonce")
        session.change("order.key", "new_key()")
        if supersedes:
            saved = await agent("remember", text=new, cite=CITE, supersedes=session.memory)
            successor = re.search(r"Saved (\S+)", saved)[1]
        else:
            revision = revision_in(await agent("read", id=session.memory))
            await agent("update", id=session.memory, revision=revision, text=new, cite=CITE)
        await agent("remember", text="The nonce work is half done", scope="branch")
        assert "half done" in await agent("recall", query="nonce")
        git(project, "commit", "-qam", "Nonce")
        git(project, "checkout", "-q", "main")
        given = {"file_path": str(project / "src/pay.py")}
        for told in (
            await agent("recall", query="reuse" if supersedes else "charges nonce"),
            await agent("why", path="src/pay.py:2"),
            await agent("read", id=session.memory),
            session.event("SessionStart", session="s2"),
            session.event("PostToolUse", session="s3", tool_name="Read", tool_input=given),
        ):
            assert TEXT in told and "nother branch differs" in told
            assert new not in told and "half done" not in told
        if supersedes:
            page = await agent("read", id=successor)
            assert f"on another branch. What holds here is {session.memory}." in page
        notice = session.edit("order.total", "order.sum")
        assert TEXT in notice and CHOICES in notice and session.memory in session.stop()
        await agent("still_holds", id=session.memory)
        assert store.verify().ok and TEXT in await agent("why", path="src/pay.py")
        git(project, "commit", "-qam", "Sum")
        git(project, "checkout", "-q", "nonce")
        assert store.verify().ok and new in await agent("why", path="src/pay.py")
        said = await agent("mark_outdated", id=session.memory, reason="Not on this branch")
        assert "still as cited on main." in said and "gitmem restore" in said
        git(project, "checkout", "-q", "--detach")
        assert "no branch" in await agent("remember", text="Later", scope="branch", fails=True)


@pytest.mark.anyio
async def test_remember_names_a_conflict(session, connected):
    async with connected() as agent:
        saved = await agent("remember", text="Charges never reuse a key", cite=CITE)
    assert f"Conflicts with {session.memory}" in saved
