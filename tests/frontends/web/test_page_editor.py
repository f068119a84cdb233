"""The editor in Chromium never loses what was typed, nor changes what was not."""

from frontends.web.driving import PHONE, button, text_area, toast
from playwright.sync_api import expect
from support import write

from gitmem import Store

BLOCK = "host: db\nuser: app\nport: 5432"
BODY = f"## Staging\n\n{BLOCK}\n\n## Production\n\n{BLOCK}"
HEADER = """\
---
sources:
  - resource: https://example.com/db#old  # the runbook
tags:
  - db  # main
  - "Smith, John"
---
"""


def in_production(text, old, new):
    before, _, after = text.rpartition(old)
    return before + new + after


def test_changes_merge_and_only_the_bytes_that_were_set_change(visit, api, store):
    write(store.path, {"db.md": f"{HEADER}{BODY}\n", "line.md": "The pool has ten slots.\n"})
    page = visit(api, "/memories?id=db&pane=edit", tolerating=["409"])
    merge = button(page, "Merge their change into my draft")
    text_area(page).fill(in_production(BODY, "app", "admin"))
    expect(page.get_by_label("Tags")).to_have_value('db, "Smith, John"')
    page.get_by_label("Tags").fill('db, "Smith, John", ops')
    page.get_by_label("Sources").fill("https://example.com/db#new")
    page.get_by_label("When it matters").fill("connecting")
    page.get_by_label("Applies to files").fill("*.{sql,go}")
    theirs = store.edit("db", body=in_production(BODY, "5432", "6432"), actor="codex/1")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved: codex/1 changed db")
    assert store.show("db").revision == theirs.revision
    merge.click()
    button(page, "Save").click()
    expect(page.locator(".facts")).to_contain_text("*.{sql,go}")
    added = '  - ops\nwhen: connecting\napplies_to: ["*.{sql,go}"]\n'
    header = HEADER.replace("#old", "#new").replace('John"\n', f'John"\n{added}')
    body = in_production(in_production(BODY, "app", "admin"), "5432", "6432")
    assert store.raw("db").decode() == f"{header}{body}\n"

    page.locator(".finder").get_by_role("link", name="line").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    text_area(page).fill("The pool has six slots.")
    store.edit("line", replace=("slots.", "slots. Each is a thread."))
    merge.click()
    expect(text_area(page)).to_have_value("The pool has six slots. Each is a thread.")
    store.edit("line", replace=("ten", "two"))
    expect(page.get_by_text("Where you both made changes")).to_be_visible()
    merge.click()
    both = (f"The pool has {count} slots. Each is a thread." for count in ("six", "two"))
    expect(text_area(page)).to_have_value("\n\n".join(both))


def test_a_draft_outlives_another_store_and_a_slow_save(visit, api, store, tmp_path):
    Store.init(tmp_path / "vault")
    write(store.path, {"pool.md": "One.\n"})
    page = visit(api, "/memories?id=pool&pane=edit")
    text_area(page).fill("Two.")
    page.get_by_label("Reason").fill(f"See {'c0ffee' * 6}1234")
    page.get_by_label("Store").select_option(label="vault")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    page.get_by_label("Store").select_option(index=0)
    page.get_by_role("link", name="Unsaved draft: pool").click()
    button(page, "Discard").click()
    button(page, "Keep editing").click()

    def type_meanwhile(route):
        text_area(page).fill("Two. Three.")
        route.continue_()

    page.route("**/api/memories/pool*", type_meanwhile, times=1)
    button(page, "Save").click()
    expect(toast(page)).to_contain_text("What you typed meanwhile is not saved yet")
    assert store.show("pool").body == "Two."
    expect(text_area(page)).to_have_value("Two. Three.")
    store.mv("pool", "db/pool")
    expect(page.get_by_role("heading", name="Edit db/pool")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_role("article")).to_contain_text("Two. Three.")

    toast(page).hover()
    page.get_by_label("Store").select_option(label="vault")
    button(page, "Undo").click()
    expect(toast(page)).to_contain_text('Undo "Edit db/pool"')
    assert store.show("db/pool").body == "Two."
    page.get_by_label("Store").select_option(index=0)
    expect(page.locator(".changes .reason")).to_have_text(["See c0ffeec"])


def test_an_open_editor_or_dialog_offers_the_way_forward(visit, api, store):
    write(store.path, {"pool.md": "One.\n"})
    store.commit()
    page = visit(api, "/memories?id=pool&pane=edit", tolerating=["404", "400"])
    text_area(page).fill("Use ghp_" + "a1B2" * 9)
    store.rm("pool")
    expect(button(page, "Save the draft as a new memory")).to_be_visible()
    button(page, "Restore it and keep editing").click()
    expect(toast(page)).to_contain_text("Restore pool")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Say where the secret is kept instead.")
    button(page, "It is no secret: save").click()

    button(page, "Retire").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill("Gone for good")
    store.edit("pool", body="Three.")
    expect(dialog.locator("ins")).to_have_text("Three.")
    expect(button(dialog, "Retire")).to_be_disabled()
    button(dialog, "Go on with this version").click()
    store.rm("pool")
    button(dialog, "Restore it").click()
    button(dialog, "Retire").click()
    expect(page.get_by_role("article")).to_contain_text("Gone for good")

    write(store.path, {"loose.md": "Never committed.\n"})
    page.locator(".finder").get_by_role("link", name="loose").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    text_area(page).fill("Worth keeping.")
    (store.path / "loose.md").unlink()
    page.reload()
    button(page, "Save the draft as a new memory").click()
    expect(page.get_by_role("article")).to_contain_text("Worth keeping.")

    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("Edit the whole file").check()
    page.get_by_role("textbox", name="File").fill("---\nowner: ops\n---\nTyped as a file.")
    store.rm("note/loose")
    button(page, "Save the draft as a new memory").click()
    expect(page.get_by_role("article")).to_contain_text("owner: ops")


def test_the_draft_of_a_text_that_is_already_saved_is_kept(visit, api, store):
    store.add("The pool has ten slots.")
    page = visit(api, "/memories?pane=add")
    text_area(page).fill("The pool has ten slots.")
    page.get_by_label("Title").fill("Pool size")
    button(page, "Save").click()
    expect(toast(page)).to_contain_text("already says this")
    text_area(page).fill("The pool has ten slots a worker.")
    button(page, "Save").click()
    expect(page.get_by_role("article", name="Pool size")).to_contain_text("a worker")


def test_an_input_method_and_the_keyboard_on_a_phone(visit, api, store):
    write(store.path, {"pool.md": "接続\n", "other.md": "Other\n"})
    page = visit(api, "/memories", viewport=PHONE)
    method = page.context.new_cdp_session(page)

    def compose(*stages):
        for text in stages:
            ends = dict.fromkeys(("selectionStart", "selectionEnd"), len(text))
            method.send("Input.imeSetComposition", {"text": text, **ends})

    page.get_by_label("Search memories").focus()
    compose("s", "せ", "せつぞく")
    expect(page.get_by_text("No memory matches")).to_be_visible()
    method.send("Input.insertText", {"text": "接続"})
    expect(page.get_by_label("Search memories")).to_have_value("接続")
    row = page.locator(".finder").get_by_role("link", name="pool")
    row.click()
    page.get_by_role("link", name="Back to the list").click()
    expect(row).to_be_focused()
    row.click()
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(text_area(page)).to_be_focused()
    page.keyboard.press("Control+End")
    compose("h", "は", "はじゅう")
    store.edit("pool", tag="db")  # The page is drawn again in the midst of it.
    expect(page.get_by_role("region", name="Conflict")).to_be_visible()
    page.keyboard.press("Control+Enter")
    compose("は十")
    method.send("Input.insertText", {"text": "は十"})
    expect(text_area(page)).to_have_value("接続は十")
    button(page, "Merge their change into my draft").click()

    page.set_viewport_size(PHONE | {"height": 420})  # As with its keyboard open.
    page.get_by_label("Title").focus()
    while not page.get_by_label("Sources").evaluate("field => field === document.activeElement"):
        page.keyboard.press("Tab")
        field, bar = (page.locator(one).bounding_box() for one in (":focus", ".editor-foot"))
        assert field["y"] + min(field["height"], 30) <= bar["y"]
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("article")).to_contain_text("接続は十")
