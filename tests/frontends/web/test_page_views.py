"""Sessions and Health in Chromium, and what all the views share."""

import json
from pathlib import Path

import pytest
from frontends.web.driving import button, toast
from playwright.sync_api import expect

from gitmem import Store

VIEWS = {
    "Graph": ".counts",
    "Memories": ".finder li",
    "Review": ".source",
    "Sessions": ".step",
    "Health": ".facts",
}


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 380)])
def test_each_view_is_accessible_and_fits(visit, serve, story, accessibility_faults, scheme, width):
    page = visit(serve(story), color_scheme=scheme, viewport={"width": width, "height": 800})

    def check(name, mark):
        expect(page.locator(mark).first).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        assert accessibility_faults(page) == [], name
        widths = "[...document.querySelectorAll('html, main, .reader')].map(e => e.scrollWidth)"
        assert max(page.evaluate(widths)) <= width, name

    for name, mark in VIEWS.items():
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(f"{name} · gitmem")
        assert page.url.endswith(f"/{name.lower()}")
        check(name, mark)
    page.goto(page.url.replace("health", "memories?id=fact/money-in-pence"))
    check("detail", ".runs")
    page.get_by_role("link", name="Edit").click()
    check("editor", ".reading")


def test_health_mends_and_connects(visit, serve, story, home):
    (home / ".claude").mkdir()
    (story.path / "broken.md").write_text('---\ntitle: "open\n---\n')
    dead_ends = story.path / "dead-ends.md"
    dead_ends.write_text("".join(f"[[nowhere-{number}]]\n" for number in range(6)))
    page = visit(serve(story), "/health")
    problems = page.get_by_role("region", name="Problems")
    button(problems, "Next page").click()
    expect(problems).not_to_contain_text("broken.md:")
    dead_ends.unlink()
    expect(problems).to_contain_text("broken.md:")

    button(page, "Ingest").click()
    expect(page.get_by_role("region", name="Ingestion jobs")).to_contain_text("done")
    page.get_by_text("Unresolved sites").click()
    expect(page.locator(".gaps")).to_contain_text("src/pay/basket.py:7")

    sharing = page.get_by_role("region", name="Sync and backup")
    button(page, "Back up").click()
    expect(sharing).to_contain_text("git clone")
    Path(story.status().sharing.backup).unlink()
    button(page, "Snapshot").click()
    page.get_by_label("Name").fill("before-tidying")
    page.keyboard.press("Enter")
    expect(sharing.get_by_role("listitem")).to_contain_text("before-tidying")
    expect(sharing).to_contain_text("so it does not count")

    claude = page.get_by_role("listitem").filter(has_text="Claude Code")
    expect(claude).to_contain_text("Detected")
    settings = story.path / ".mcp.json"
    button(page, "Connect Claude Code").click()
    expect(page.get_by_role("dialog")).to_contain_text(".mcp.json")
    assert not settings.exists()
    button(page, "Connect").click()
    expect(claude).to_contain_text("configured")
    assert "gitmem" in json.loads(settings.read_text())["mcpServers"]
    button(page, "Disconnect Claude Code").click()
    page.get_by_label("In my own settings").check()
    expect(page.get_by_role("dialog")).to_contain_text("nothing would change")
    button(page, "Disconnect").click()
    expect(toast(page)).to_contain_text("Nothing changed")
    button(page, "Disconnect Claude Code").click()
    button(page, "Disconnect").click()
    expect(claude).to_contain_text("not connected")


def test_the_store_selector_the_theme_and_the_token(visit, api, tmp_path, accessibility_faults):
    Store.init(tmp_path / "vault").add("Only in the vault")
    page = visit(api, "/memories", tolerating=["401"])
    expect(page.get_by_text("No memories yet")).to_be_visible()
    assert "token" not in page.url
    page.get_by_label("Store").select_option(label="vault")
    button(page, "Switch to the dark theme").click()
    page.reload()
    expect(page.get_by_role("link", name="Only in the vault")).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.get_by_text("Index fresh")).to_be_visible()
    page.goto(page.url + "-gone")
    expect(page.get_by_text("does not offer that store")).to_be_visible()
    page.go_back()

    page.evaluate("localStorage.removeItem('token')")
    page.reload()
    page.get_by_label("Address or token").fill("of-an-earlier-run")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Unlock").click()
    expect(page.get_by_role("alert")).to_contain_text("That token is wrong")
    page.get_by_label("Address or token").fill(api.serving.url)
    assert accessibility_faults(page) == []
    page.evaluate("document.querySelector('input').after(document.createElement('button'))")
    assert [fault[0] for fault in accessibility_faults(page)] == ["button-name"]
    button(page, "Unlock").click()
    expect(page.get_by_role("link", name="Only in the vault")).to_be_visible()


def test_the_personal_store_connects_in_the_users_own_settings(visit, serve, home):
    page = visit(serve(Store.init(personal=True)), "/health")
    button(page, "Connect Claude Code").click()
    expect(page.get_by_role("dialog")).to_contain_text(str(home / ".claude.json"))
