"""The Graph view in Chromium."""

import re
from xml.etree import ElementTree

import pytest
from frontends.web.driving import button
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
# The share of the pixels that clearly differ between the canvas and an SVG drawn at its size,
# of those that either of them paints. The words above and below the graph are not on the canvas.
UNLIKE = """async ([svg, screen]) => {
    const pixels = async source => {
        const image = Object.assign(new Image(), {src: source});
        await image.decode();
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.fillStyle = "#0f1117";
        pen.fillRect(0, 0, image.width, image.height);
        pen.drawImage(image, 0, 0);
        return pen.getImageData(0, 40, image.width, image.height - 80).data;
    };
    const source = "data:image/svg+xml," + encodeURIComponent(svg);
    const [a, b] = [await pixels(source), await pixels(screen)];
    let painted = 0, unlike = 0;
    for (let at = 0; at < a.length; at += 4) {
        const gap = (one, other) =>
            Math.max(...[0, 1, 2].map(c => Math.abs(one[at + c] - other(c))));
        painted += gap(a, c => a[c]) > 8 || gap(b, c => b[c]) > 8;
        unlike += gap(a, c => b[at + c]) > 40;
    }
    return unlike / painted;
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


def test_the_exported_view_is_what_the_screen_shows(visit, api, notes, browser):
    notes.retire("c", reason="Old")
    notes.edit("a", set={"title": "<b>Alpha</b> & \\x01"})
    write(notes.path, {"src/app.py": "x = 1\n"})
    notes.edit("b", cite=str(notes.path / "src/app.py"))
    page = visit(api, "/graph?inactive=true&id=b", color_scheme="dark")
    expect(page.get_by_role("complementary")).to_contain_text("See")
    button(page, "Zoom in").click()
    button(page, "Export as SVG").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("complementary")).to_be_visible()
    button(page, "Export as SVG").click()
    with page.expect_download() as download:
        button(page, "This view as SVG").click()
    svg = download.value.path().read_text()
    assert "<b>Alpha</b>" in "".join(ElementTree.fromstring(svg).itertext())
    screen = page.evaluate("document.querySelector('canvas').toDataURL()")
    blank = browser.new_page()  # The page's own policy allows no such image.
    # The picture has no copy of the page's font, so its letters differ.
    assert blank.evaluate(UNLIKE, [svg, screen]) < 0.3
    blank.close()


def test_what_is_drawn_follows_the_store(visit, api, store):
    spokes = {f"spoke-{number}.md": "---\ntype: spoke\n---\n[[hub]]" for number in range(70)}
    write(store.path, {"hub.md": "---\ntype: hub\n---\n# Hub", "odd.md": "---\ntype: odd\n---"})
    write(store.path, spokes)
    page = visit(api, "/graph?type=hub&id=hub", tolerating=["404"])
    expect_counts(page, 1, 0)
    button(page, "Expand").click()
    expect_counts(page, 61, 60)
    button(page, "Expand (10 more)").click()
    expect_counts(page, 71, 70)
    store.retire("odd", reason="Old")
    store.rm("hub")
    expect_counts(page, 0, 0)
    expect(page.get_by_role("complementary")).to_have_count(0)
    chips = page.get_by_role("group", name="Types").get_by_role("button")
    expect(chips).to_have_text(["Show all", "spoke", "hub"])
    button(page, "hub").click()
    expect(chips).to_have_text(["Show all", "spoke"])
    expect_counts(page, 70, 0)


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

    details, search = page.get_by_role("complementary"), page.get_by_label("Search the graph")
    expect_counts(page, 4, 3)
    for typed, title in (("needle", "Gamma"), ("alone", "Delta")):
        search.fill(typed)
        press("Enter")
        expect(details.get_by_role("heading", level=2)).to_have_text(title)
    button(page, "Close the details").press("Enter")
    expect(button(page, "Delta")).to_be_focused()
    search.fill("")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "ne", "selectionStart": 2, "selectionEnd": 2})
    press("Enter")  # It belongs to the input method.
    method.send("Input.insertText", {"text": "needle"})
    expect(page.get_by_role("list", name="Nodes")).to_have_text("Gamma")
    expect(search).to_be_focused()
    search.fill("")
    button(page, "Beta").press("Enter")
    details.get_by_role("button", name="Gamma").press("Enter")
    expect(details).to_be_focused()
    press("Escape")
    expect(details).to_have_count(0)
    expect(button(page, "Gamma")).to_be_focused()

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
    box.fill("MATCH (x) // every memory\nWHERE x.id = 'd'")
    box.press("Shift+Enter")
    page.keyboard.type("RETURN x.title")
    box.press("Enter")
    expect(page.get_by_role("cell")).to_have_text(["Delta"])
    box.fill("MATCH (x) DELETE x")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()


def test_namesakes_are_told_apart_by_their_ids(visit, api, store):
    pods = dict.fromkeys(["site/en/docs/pods.md", "site/fr/docs/pods.md"], "# Pods")
    write(store.path, pods | dict.fromkeys(["x/kiln.md", "x/kiln-2.md"], "# Kiln\n[[kiln]]"))
    page = visit(api)
    expect(page.locator(".node-list .folder")).to_have_text(["kiln", "kiln-2", "en", "fr"])
    button(page, "Kiln kiln-2").click()
    expect(page.get_by_role("complementary")).to_contain_text("x/kiln-2")
    expect(page.locator(".neighbours")).to_contain_text("Kiln (kiln)")


def test_an_empty_graph_leads_to_the_list_and_fills_live(visit, api, store):
    page = visit(api)
    expect(page.get_by_role("link", name="Go to the list")).to_have_attribute("href", "/memories")
    store.add("From an agent")
    expect_counts(page, 1, 0)
