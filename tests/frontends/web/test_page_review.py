"""Review in Chromium: each button does what it says, and nothing is called clear that is not."""

import json

from frontends.web.driving import button, confirm, text_area, toast
from mock_model import MockModel
from playwright.sync_api import expect
from sharing.team import Team
from support import code_repository, git, write
from transcripts import claude_session

from gitmem import Store


def test_proposals_are_carried_out_or_hidden(visit, serve, story):
    page = visit(serve(story), "/review")
    conflict = page.get_by_role("article", name="Likely conflict")
    expect(conflict.locator(".prose")).to_contain_text(["every 5 minutes", "every 15 minutes"])
    button(conflict, "Supersede the second").click()
    expect(conflict).to_have_count(0)
    assert story.show("the-search-index-is-rebuilt-every-15-minutes").inactive == ("superseded",)

    expired = page.get_by_role("article", name="Expired")
    expired.get_by_role("link", name="Edit").click()
    page.get_by_label("Title").fill("Capped for the winter")
    button(page, "Save").click()
    expect(expired).to_contain_text("Capped for the winter")
    button(expired, "Hide").click()
    expect(expired).to_have_count(0)

    stale = page.get_by_role("region", name="Stale citations")
    expect(stale.locator("del")).to_contain_text("min(")
    expect(stale.locator(".verdict button")).to_have_text(
        ["Hide", "Retire", "Dispute it", "It still holds"]
    )
    button(stale, "Hide").click()
    stale.get_by_text("1 hidden").click()
    expect(stale).not_to_contain_text("All clear")
    button(stale, "Bring it back").click()
    expect(stale.get_by_text("1 hidden")).to_have_count(0)
    button(stale, "Hide").click()
    expect(stale).to_contain_text("1 hidden")
    rule = story.path / "src" / "stock" / "substitute.py"
    rule.write_text(rule.read_text().replace("max(", "any("))
    expect(stale.locator("ins")).to_contain_text("any(")
    button(stale, "It still holds").click()
    dialog = page.get_by_role("dialog", name="This memory still holds")
    rule.write_text(rule.read_text().replace("any(line.ordered", "sum(line.ordered"))
    expect(dialog.locator("ins")).to_contain_text("sum(")
    button(dialog, "Go on with this version").click()
    button(dialog, "It still holds").click()
    expect(stale).to_contain_text("All clear")
    assert story.verify().ok


def test_a_sync_with_conflicts_warns_and_each_can_be_settled(visit, serve, tmp_path):
    files = {"pool.md": "Ten slots.\n\nPer worker.\n", "old.md": "Old.\n"}
    theirs, ours = Team(tmp_path).start(files, 2)
    for store, who, count in ((theirs, "human:ann", "Nine"), (ours, "human:bob", "Six")):
        store.edit("pool", replace=("Ten", count), actor=who)
        store.add(f"Deploys need {count} approvals from {who}.", title="Deploys", actor=who)
    theirs.edit("pool", replace=("worker", "process"), actor="human:ann")
    theirs.rm("old", actor="human:ann")
    ours.edit("old", append="Still useful.", actor="human:bob")
    theirs.sync()
    page = visit(serve(ours), "/health")
    button(page, "Sync").click()
    expect(toast(page)).to_have_class("toast warning")
    toast(page).get_by_role("link", name="Review").click()

    pool, old, clash = (
        page.get_by_role("article", name=f"Sync conflict: {name}")
        for name in ("pool", "old", "fact/deploys-2")
    )
    expect(pool.locator(".contested")).to_have_text(["Six slots.", "Nine slots."])
    confirm(page, "Keep this side", within=pool.get_by_role("group", name="The side of bob"))
    assert ours.show("pool").body == "Six slots.\n\nPer process."
    confirm(page, "Delete it", within=old.get_by_role("group", name="The side of ann"))
    expect(clash.locator(".prose")).to_contain_text(["Six approvals", "Nine approvals"])
    button(clash, "Keep as it stands").click()
    expect(page.get_by_role("region", name="Sync conflicts")).to_contain_text("All clear")


def test_minor_changes_and_code_that_is_gone(visit, serve, tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "project"))
    code = "def near(x):\n    return x + 1\n\n\ndef far(x):\n    return x * 9\n"
    write(".", {"src/app.py": code})
    git(".", "commit", "-qam", "Add two functions")
    store = Store.init()
    store.add("The next one is near.", cite="src/app.py::near")
    store.add("Nine times as much is far.", cite="src/app.py::far")
    page = visit(serve(store), "/review")
    stale = page.get_by_role("region", name="Stale citations")
    expect(stale).to_contain_text("All clear")
    write(".", {"src/app.py": code.replace("(x)", "(x: int)")})
    stale.get_by_role("article").get_by_text("The next one is near").click()
    expect(stale.locator("ins").locator("visible=true")).to_contain_text("near(x: int)")
    button(stale, "Accept them all").click()
    expect(stale).to_contain_text("All clear")
    assert store.verify().ok

    (far,) = store.path.glob("fact/nine-*.md")
    far.write_text(far.read_text().replace("::far", "::far  # the rate"))
    store.rm("the-next-one-is-near")
    write(".", {"src/app.py": "import rates\n", "src/rates.py": "FAR = 9\n"})
    stale.get_by_role("link", name="Correct its sources").click()
    expect(button(stale, "It still holds")).to_have_count(0)
    page.get_by_role("textbox", name="Sources").fill("src/rates.py#L1")
    button(page, "Save").click()
    expect(stale).to_contain_text("All clear")
    assert "src/rates.py#L1  # the rate" in far.read_text()


def test_what_was_learned_is_decided_by_keyboard_and_in_bulk(
    visit, serve, tmp_path, monkeypatch, accessibility_faults
):
    monkeypatch.chdir(code_repository(tmp_path / "project"))
    store = Store.init()
    said = {
        "Use pnpm": "npm breaks the <b>workspace</b> links",
        "Deploy on Mondays": "the desk is staffed only early in the week",
        "Tabs in Makefiles": "make refuses a recipe that starts with spaces",
        "Money is in pence": "floats lost us a penny on every basket",
        "Logs are JSON": "the collector drops any line it cannot parse",
    }
    claude_session("one", *((f"Remember that {quote}", "Noted.") for quote in said.values()))
    memories = [
        {"title": title, "text": f"Because {quote}.", "type": "decision", "quote": quote}
        for title, quote in said.items()
    ]
    with MockModel(otherwise=json.dumps({"memories": memories})) as model:
        store.learn(with_=model.url, model="mock", yes=True)
    first, second, third, *rest = (one.id for one in store.lessons().results)
    page = visit(serve(store), "/review")
    queue = page.get_by_role("region", name="Learned from sessions")
    rows = queue.get_by_role("listitem")
    pnpm = queue.get_by_role("listitem", name="Use pnpm")
    expect(pnpm.locator("blockquote")).to_have_text(said["Use pnpm"])
    expect(pnpm.get_by_text("Open the session")).to_have_attribute("href", "/sessions?id=one")
    assert accessibility_faults(page) == []

    rows.first.focus()
    for key, left in (("a", 4), ("r", 3)):
        page.keyboard.press(key)
        expect(rows).to_have_count(left)
        expect(rows.first).to_be_focused()
    page.keyboard.press("e")
    text_area(page).fill("Corrected by a person.")
    page.keyboard.press("Escape")
    expect(rows.first).to_contain_text("your correction is not saved")
    expect(queue.locator(".lucide-loader-circle")).to_have_count(0)
    page.keyboard.press("e")
    expect(text_area(page)).to_be_focused()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(rows.first).to_contain_text("Corrected by a person.")
    for key in "xjx":
        page.keyboard.press(key)
    button(queue, "Accept 2 selected").click()
    expect(rows).to_have_count(1)
    trusts = {one.id: one.trust for one in store.list().results}
    accepted = dict.fromkeys((first, third, rest[0]), "human-reviewed")
    assert trusts == accepted | {rest[1]: "unverified"} and second not in trusts
