"""Makes docs/images/browse.svg: the browser, on the sample store."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from gitmem import Store
from gitmem.frontends.tui.app import Browser
from gitmem.store.browsing import BrowsedStores

PICTURE = Path(__file__).parents[1] / "images" / "browse.svg"


async def screenshot(store: Store) -> str:
    browser = Browser(BrowsedStores([str(store.path)]))
    async with browser.run_test(size=(112, 32)) as pilot:
        await pilot.press("down", "down", "down", "down", "space", "down", "down")
        await pilot.pause(3)
        return browser.export_screenshot(title="gitmem browse")


with tempfile.TemporaryDirectory() as home:
    os.environ.update(HOME=home, XDG_DATA_HOME=home)
    picture = asyncio.run(screenshot(Store.init(Path(home, "demo"), sample=True)))
# Without the web font that it names, the picture asks no other site for anything.
PICTURE.write_text(re.sub(r"(?s)@font-face \{.*?\}\s*", "", picture), encoding="utf-8")
