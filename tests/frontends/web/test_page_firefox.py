"""The main paths in Firefox."""

import shutil

from frontends.web.conftest import lacking
from frontends.web.firefox import ENTER, ESCAPE, firefox

IS_PAINTED = """[...document.querySelectorAll("canvas")].some(canvas =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""


def test_the_main_paths(serve, story, tmp_path):
    program = shutil.which("firefox-esr") or lacking("firefox-esr is not on PATH")
    with firefox(program, tmp_path / "profile") as tab:
        tab.open(serve(story).serving.url)
        tab.click("[type=search]")
        tab.type("manifest goes out" + ENTER)
        tab.see(".node-panel", "Drivers get the manifest")
        tab.until(IS_PAINTED)
        tab.type(ESCAPE)
        tab.until("!document.querySelector('.node-panel')")

        tab.click("nav a", "Memories")
        added = story.add("The kiln cools overnight.").id
        tab.click(".finder a", "The kiln cools overnight")
        tab.click("article a", "Edit")
        tab.until("document.activeElement.matches('textarea')")
        tab.type("Slowly.")
        tab.click("button[type=submit]", "Save")
        tab.see(".toast", "Done")
        assert "Slowly." in story.show(added).body
        tab.click(".toast button", "Undo")
        tab.see(".toast", 'Undo "Edit')
        assert "Slowly." not in story.show(added).body

        tab.click("nav a", "Review")
        tab.click("button", "Keep this side")
        tab.click("dialog button", "Keep this side")
        tab.see(".toast", "Done")
        assert "merge_conflicts" not in story.show("when-the-manifest-goes-out").fields

        tab.click("nav a", "Sessions")
        tab.click(".session-list a", "d41c9e02")
        tab.see(".output", "slots overlap")
        tab.click("button", "Undo its writes")
        tab.click("dialog button", "Undo its writes")
        tab.see(".toast", "Undid its writes")

        tab.click("nav a", "Health")
        tab.see(".facts")
        assert tab.errors == []
