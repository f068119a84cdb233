"""The Sessions view in Chromium."""

import sys

from frontends.web.driving import PHONE, button, toast
from playwright.sync_api import expect
from transcripts import claude_session

from gitmem import Store
from gitmem.local_state import journal
from gitmem.store.agents import Agent

S = {"session": "s", "actor": "claude-code/2.1"}


def test_the_stages_and_the_metrics(visit, serve, story):
    page = visit(serve(story), "/sessions")
    runs = page.get_by_role("group", name="Runs")
    expect(runs.locator(".step")).to_have_count(2)
    expect(runs.locator(".proven")).to_contain_text("passed")
    metrics = page.get_by_role("region", name="In the whole store")
    expect(metrics.locator("div", has_text="Backed by a run").locator("dd").first).to_have_text("1")
    page.locator(".step.live", has_text="b85f2a71").click()
    session = page.get_by_role("region", name="Session b85f2a71")
    expect(session.locator(".turn strong")).to_have_text(["recall", "prove", "add"])
    expect(session).to_contain_text(story.sessions("b85f2a71").session.summary)
    page.get_by_role("link", name="All sessions").click()
    runs.get_by_role("link", name="failed").click()
    page.get_by_text("Output", exact=True).click()
    expect(page.get_by_role("group", name="Output").last).to_contain_text("slots overlap")


def test_a_session_in_two_stores_is_shown_judged_and_undone(
    visit, api, store, accessibility_faults
):
    personal = Store.init(personal=True)
    personal.add("Fires the kiln slowly", title="Slow firing")
    store.add("The kiln needs a day to cool", title="Cooling")
    agent = Agent(Store.open(store.path, origin="hook"), "s", "claude-code")
    agent.context("Thanks")
    both = [(str(store.path), "fact/cooling"), (str(personal.path), "fact/slow-firing")]
    agent.tell("file", both, 600, heading="They cite <b>kiln.py</b>.", by_name=True)
    store.add("Glaze", **S)
    store.prove("glaze", [sys.executable, "-c", "exit('\\x1b[31m<i>' + 'cracked</i>')"], **S)
    personal.add("Likes tea", **S)
    store.add("See [[glaze]]", title="Colours", session="other")

    page = visit(api, "/sessions?id=s")
    told = page.locator(".told > li")
    expect(told).to_contain_text(["Cooling", "Slow firing"])
    expect(told.first).to_contain_text("by name They cite <b>kiln.py</b>")
    expect(page.locator(".session")).to_contain_text("gitmem config journal_prompts true")
    expect(page.get_by_role("group", name="Output")).to_have_text("<i>cracked</i>")
    button(page, "Mark as noise: Slow firing").click()
    expect(told.last.locator(".badge.warning")).to_have_text("noise")
    assert personal.used("slow-firing", irrelevant=True).irrelevant == 2
    assert accessibility_faults(page) == []
    button(page, "It helps after all: Slow firing").click()
    expect(told.locator(".badge.warning")).to_have_count(0)

    button(page, "Undo its writes").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("listitem")).to_contain_text(["Glaze", "tea, in the personal store"])
    expect(dialog).to_contain_text("fact/glaze, in fact/colours (last changed in session other)")
    button(dialog, "Undo its writes").click()
    expect(toast(page)).to_contain_text("2 memories, in both stores")
    toast(page).hover()
    assert (store.list().total, personal.list().total) == (2, 1)
    expect(button(page, "Undo its writes")).to_have_count(0)
    expect(page.get_by_role("heading", name="Runs (1)")).to_be_visible()
    button(toast(page), "Undo").click()
    expect(toast(page)).to_contain_text("are back")
    page.get_by_role("link", name="fact/likes-tea", exact=True).click()
    expect(page.get_by_role("article")).to_contain_text("Likes tea")


def test_every_session_can_be_found_and_times_are_local(visit, api, store, monkeypatch, tmp_path):
    talk = ("Why does the glaze crawl?", "The bisque was dusty.")
    store.learn(from_=claude_session("learned", talk, folder=tmp_path, time="2026-03-20T10:00:00Z"))
    store.config("journal_prompts", "true")
    with monkeypatch.context() as clock:
        for number in range(40):
            # From 2026-03-01T20:00Z, which in Tokyo is the next morning.
            clock.setattr(journal.time, "time", lambda day=number: 1772395200.0 + day * 86400)
            said = {"actor": "codex" if number % 2 else "gemini", "prompt": f"Mend kiln {number}."}
            journal.record(store._gateway.layout, f"s{number}", "hook", "prompt", read=[], **said)
    page = visit(api, "/sessions", timezone_id="Asia/Tokyo", locale="en-GB", viewport=PHONE)
    rows = page.get_by_role("list", name="Sessions").get_by_role("link")
    button(page, "Next page").click()
    expect(rows.last).to_contain_text("Mend kiln 0.gemini2 Mar 2026, 05:00")
    page.get_by_label("Host", exact=True).select_option("codex")
    expect(rows).to_have_count(20)
    page.get_by_label("From", exact=True).fill("2026-03-03")
    page.get_by_label("To", exact=True).fill("2026-03-05")
    expect(rows.locator(".title")).to_have_text(["Mend kiln 3.", "Mend kiln 1."])
    page.get_by_label("Search the sessions").fill("KILN 1")
    expect(rows).to_have_count(1)
    rows.press("Enter")
    expect(page.get_by_role("group", name="Prompt")).to_have_text("Mend kiln 1.")
    page.get_by_role("link", name="All sessions").press("Enter")
    expect(rows).to_be_focused()
    page.get_by_label("Search the sessions").fill("bisque")
    page.get_by_role("link", name="Show all sessions").click()
    page.get_by_label("Search the sessions").fill("bisque")
    page.get_by_role("link", name="Why does the glaze crawl?").first.click()
    expect(page.get_by_role("group", name="Answer")).to_have_text("The bisque was dusty.")
