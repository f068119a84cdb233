"""The Graph view in Chromium."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support import write

NOTES = """
    === a.md
    ---
    type: decision
    title: Alpha
    depends_on: "[[b]]"
    ---
    The first.
    === b.md
    ---
    type: fact
    title: Beta
    tier: core
    ---
    See [[c]].
    === c.md
    ---
    type: fact
    title: Gamma
    scope: shop
    ---
    A needle.
    === d.md
    ---
    type: recipe
    title: Delta
    ---
    Alone.
"""
# The middle of what has a type's colour at full strength, on the page.
WHERE = """colour => {
    const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect();
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const wanted = [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16)).concat(255);
    let x = 0, y = 0, count = 0;
    for (let at = 0; at < pixels.length / 4; at++) {
        if (wanted.some((value, channel) => pixels[at * 4 + channel] !== value)) continue;
        x += at % canvas.width, y += Math.floor(at / canvas.width), count++;
    }
    return count > 30 && [box.x + x / count, box.y + y / count];
}"""
MOVES = """async () => {
    const frames = count => new Promise(done =>
        count ? requestAnimationFrame(() => done(frames(count - 1))) : done());
    const picture = () => document.querySelector("canvas").toDataURL();
    await frames(5);
    const before = picture();
    await frames(5);
    return picture() !== before;
}"""


@pytest.fixture
def notes(store):
    write(store.path, NOTES)
    store.commit()
    return store


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_counts(page, memories, connections):
    expect(page.locator(".counts").last).to_have_text(
        re.compile(rf"^{memories} memor\w+ · {connections} connection")
    )


def test_filters_search_expanding_and_exporting(visit, api, notes):
    page = visit(api)
    details = page.get_by_role("complementary", name="Details")
    expect_counts(page, 4, 3)
    expect(button(page, "Self")).to_be_visible()
    button(page, "fact").click()
    expect_counts(page, 2, 2)
    page.get_by_label("Scope").select_option("global")
    expect_counts(page, 1, 1)
    button(page, "Beta").click()
    details.get_by_role("button", name="Expand").click()
    expect_counts(page, 3, 3)
    button(page, "Show all").click()
    page.get_by_label("Tier").select_option("core")
    expect_counts(page, 1, 1)
    page.get_by_label("Search the graph").fill("needle")
    button(page, "Gamma").click()
    expect(details).to_contain_text("A needle.")

    for choice, titles in (
        ("This view", {"Beta", "Gamma"}),
        ("The full graph", {"Alpha", "Delta"}),
    ):
        button(page, "Export as SVG").click()
        with page.expect_download() as download:
            page.get_by_role("button", name=choice).click()
        words = set(ElementTree.parse(download.value.path()).getroot().itertext())
        assert titles <= words and ("Delta" in words) == ("Delta" in titles)


def test_the_pointer_selects_and_drags_and_an_edit_moves_nothing(visit, api, notes):
    colours = api.get("/api/overview").json()["palette"]["types"]
    page = visit(api)

    def place(type_):
        return page.wait_for_function(WHERE, arg=colours[type_], polling=200).json_value()

    expect_counts(page, 4, 3)
    x, y = place("recipe")
    page.mouse.move(x, y)
    expect(page.locator("canvas")).to_have_css("cursor", "pointer")
    page.mouse.down()
    page.mouse.move(x + 30, y + 20, steps=3)
    page.mouse.up()
    assert place("recipe") == pytest.approx([x + 30, y + 20], abs=4)
    button(page, "Reset view").click()

    assert any(not page.evaluate(MOVES) for _ in range(20))
    page.mouse.click(*place("decision"))
    details = page.get_by_role("complementary", name="Details")
    expect(details).to_contain_text("The first.")
    assert not page.evaluate(WHERE, colours["recipe"]), "what is no neighbour fades"
    before = place("decision")
    details.get_by_role("link", name="Edit").click()
    page.get_by_label("Title").fill("Alpha, renamed")
    button(page, "Save").click()
    expect(button(page, "Alpha, renamed")).to_be_visible()
    assert place("decision") == pytest.approx(before, abs=1)

    assert any(not page.evaluate(MOVES) for _ in range(20))
    page.emulate_media(reduced_motion="no-preference")
    # The page learns of the change a little later, and a particle may start behind a node.
    assert any(page.evaluate(MOVES) for _ in range(20)), "particles"


def test_the_keyboard_alone(visit, api, notes):
    page = visit(api)
    press = page.keyboard.press

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    tab_to(button(page, "Beta"))
    press("ArrowDown")
    press("Enter")
    expect(page.get_by_role("complementary").get_by_role("heading", level=2)).to_have_text("Alpha")
    tab_to(button(page, "Enlarge"))
    press("Enter")
    expect(page.get_by_role("dialog").locator("canvas")).to_be_visible()
    press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button(page, "Enlarge")).to_be_focused()
    expect(page.locator("canvas")).to_be_visible()

    tab_to(page.get_by_role("link", name="Open in Memories"))
    press("Enter")
    tab_to(page.get_by_role("link", name="Edit"))
    press("Enter")
    expect(page.get_by_role("textbox", name="Text", exact=True)).to_be_focused()
    page.keyboard.type(" Typed.")
    press("Control+Enter")
    tab_to(button(page, "Retire"))
    press("Enter")
    page.keyboard.type("No longer so")
    press("Enter")
    expect(page.get_by_role("article")).to_contain_text("No longer so")
    assert (notes.show("a").body, notes.show("a").inactive) == ("The first. Typed.", ("retired",))
    tab_to(page.get_by_role("link", name="Explore in graph"))
    press("Enter")
    expect_counts(page, 3, 3)


def test_cypher_draws_its_result(visit, api, notes):
    page = visit(api, tolerating=["422", "400"])
    box = page.get_by_role("textbox", name="Cypher")
    for query in ("RETURN x, r, y", "RETURN x.id, y.id"):
        box.fill(f"MATCH (x)-[r:depends_on]->(y) {query}")
        box.press("Enter")
        expect(page.get_by_role("cell").first).to_have_text("(a)" if "r," in query else "a")
        expect_counts(page, 2, 1)
    box.fill("MATCH (x) DELETE x")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()


def test_namesakes_are_told_apart_by_their_folders(visit, api, store):
    write(store.path, {"en/pods.md": "# Pods", "fr/pods.md": "# Pods", "fr/nodes.md": "# Nodes"})
    expect(visit(api).locator(".node-list .folder")).to_have_text(["en", "fr"])


def test_an_empty_graph_leads_to_the_list_and_fills_live(visit, api, store):
    page = visit(api)
    expect(page.get_by_role("link", name="Go to the list")).to_have_attribute("href", "/memories")
    store.add("From an agent")
    expect_counts(page, 1, 0)
