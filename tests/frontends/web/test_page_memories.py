"""The Memories view in Chromium: finding, reading, and every way of changing."""

import pytest
from frontends.web.driving import button, confirm, text_area, toast
from playwright.sync_api import expect
from support import git, write

POOL = "---\r\ntitle: Pool size  # why\r\ntags: [db]\r\n---\r\nOne.\r\n\r\nTwo.\r\n\r\nThree.\r\n"
HOSTILE = """\
<script>window.ran = 1</script>

<img src=x onerror="window.ran = 1"> [click](javascript:window.ran=1)
![tracker](https://tracker.invalid/pixel.png) [docs](https://example.com/docs)
"""


@pytest.fixture
def pool(store):
    write(store.path, {"pool.md": POOL})
    store.commit()
    return store


def test_finding_and_reading(visit, serve, story):
    story.ingest()
    page = visit(serve(story), "/memories")
    finder, memory = page.get_by_role("region", name="Find memories"), page.get_by_role("article")
    button(finder, "Next page").click()
    expect(finder).to_contain_text("26–")
    button(finder, "Open tasks").click()
    expect(finder.get_by_role("listitem")).to_have_count(story.list(open_tasks=True).total)

    page.get_by_label("Search memories").fill("idempotency")
    expect(finder.locator(".excerpt mark").first).to_have_text("idempotency", ignore_case=True)
    expect(finder.get_by_text("superseded")).to_have_count(0)
    page.get_by_label("Include inactive").check()
    expect(finder.get_by_text("superseded")).to_have_count(1)
    finder.get_by_role("link", name="Checkout retries reuse").click()
    expect(memory.locator(".source")).to_contain_text("fresh")
    expect(memory.locator(".source")).to_contain_text("def charge_with_retry(")
    expect(memory.locator(".evidence .evidence").first).to_be_visible()
    expect(memory.get_by_text('"generated"')).to_be_hidden()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(memory, "Copy the place").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith("src/pay/retry.py#L10")
    memory.locator(".prose").get_by_role("link", name="provider-dedup-window").click()
    expect(memory.get_by_role("link", name="https://example.com/")).to_have_attribute(
        "target", "_blank"
    )

    page.get_by_label("Search memories").fill("")
    page.get_by_label("Type", exact=True).select_option("Function")
    finder.get_by_role("link", name="price_of_swap").click()
    expect(memory).to_contain_text("Indexed source, not a memory")
    expect(memory.locator(".actions")).to_have_count(0)


def test_adding_reviewing_retiring_deleting_and_restoring(visit, api, pool):
    page = visit(api, "/memories")
    button(page, "Add").click()
    text_area(page).fill("Idle ones close\n\n- depends_on [[pool]] and [[nothing]]")
    preview = page.get_by_role("region", name="Preview")
    expect(preview.get_by_role("listitem").filter(has_text="depends on")).to_contain_text("pool")
    expect(preview).to_contain_text("nothing leads to no memory")
    page.get_by_label("Tags").fill("db, ops")
    button(page, "Save").click()
    expect(page.get_by_role("heading", name="Idle ones close")).to_be_visible()

    confirm(page, "Accept")
    confirm(page, "Retire", "They stay open now")
    expect(page.get_by_role("article")).to_contain_text("They stay open now")
    listed = page.locator(".finder").get_by_role("link", name="Idle ones close")
    button(page, "Retired").click()
    expect(listed).to_be_visible()
    confirm(page, "Restore")
    confirm(page, "Delete", "Noise")
    expect(toast(page)).to_contain_text("you can restore it from “Deleted”")
    button(page, "Deleted").click()
    page.get_by_label("Type", exact=True).select_option("note")
    expect(page.get_by_text("This list has nothing of the type “note”")).to_be_visible()
    page.get_by_role("link", name="Show all types").click()
    page.get_by_label("Search memories").fill("idle")
    expect(listed.locator(".title mark")).to_have_text("Idle")
    confirm(page, "Restore")
    memory = pool.show("fact/idle-ones-close")
    assert (memory.tags, memory.trust, memory.inactive) == (("db", "ops"), "human-reviewed", ())
    reasons = [entry.reason for entry in pool.log(memory.id).results]
    assert reasons == [None, "Noise", None, "They stay open now", None, None]


def test_an_edit_keeps_other_bytes_and_history_brings_a_text_back(visit, api, pool):
    page, file = visit(api, "/memories?id=pool&pane=edit"), pool.path / "pool.md"
    text_area(page).fill("One.\n\nTwenty.\n\nThree.")
    page.reload()
    button(page, "Save").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    assert file.read_bytes().decode() == POOL.replace("Two", "Twenty")
    page.get_by_label("Edit the whole file").check()
    page.get_by_role("textbox", name="File").fill(POOL.replace("[db]", "[sql]").replace("\r", ""))
    button(page, "Save").click()
    page.get_by_role("link", name="History").click()
    assert file.read_bytes().decode() == POOL.replace("[db]", "[sql]")

    expect(page.locator("ins mark")).to_contain_text(["sql", "Two"])
    oldest = page.locator(".timeline > li").nth(2)
    button(oldest, "Snapshot").click()
    expect(oldest.locator(".reading")).to_contain_text("db")
    button(oldest, "Restore").click()
    button(page.get_by_role("dialog"), "Restore").click()
    expect(page.locator(".timeline > li")).to_have_count(4)
    assert file.read_bytes().decode() == POOL
    button(page, "Undo").click()
    expect(page.locator(".timeline > li")).to_have_count(5)
    assert pool.show("pool").tags == ("sql",)


def test_a_save_whose_answer_is_lost_is_retried_and_made_once(visit, api, pool):
    page = visit(api, "/memories?id=pool&pane=edit", tolerating=["ERR_CONNECTION_RESET"])
    sent = []

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        if len(sent) == 1:
            api.patch("/api/memories/pool", json=sent[0])
            route.abort("connectionreset")
        else:
            route.continue_()

    page.route("**/api/memories/pool*", lose_the_first_answer)
    text_area(page).fill("Saved once.")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("The connection dropped")
    button(page, "Try again").click()
    expect(page.get_by_role("article")).to_contain_text("Saved once.")
    assert sent[0] == sent[1] and sent[0]["op_id"]
    assert git(pool.path, "log", "--format=%s", "pool.md").count("Edit pool") == 1


def test_markup_does_nothing_changes_appear_and_a_failed_read_is_an_error(visit, serve, store):
    write(store.path, {"<i>odd #1?.md": HOSTILE})
    page = visit(serve(store, read_only=True), "/memories", tolerating=["500"])
    page.get_by_role("link", name="<i>odd").first.click()
    prose = page.locator(".prose")
    expect(prose).to_contain_text("<script>window.ran = 1</script>")
    prose.get_by_text("click").click()
    expect(prose.locator("script, img")).to_have_count(0)
    expect(prose.get_by_role("link")).to_have_text(["docs"])
    assert page.evaluate("window.ran") is None
    expect(page.locator(".actions > *")).to_have_text(["Explore in graph"])

    write(store.path, {"<i>odd #1?.md": "Typed in an editor"})
    expect(prose).to_have_text("Typed in an editor")

    error = {"code": "cache", "message": "the cache cannot be built", "hint": ""}
    page.route("**/api/memories?*", lambda route: route.fulfill(status=500, json={"error": error}))
    button(page, "Open tasks").click()
    expect(page.get_by_role("alert")).to_contain_text("The cache cannot be built")
    expect(page.get_by_text("No open tasks")).to_have_count(0)
