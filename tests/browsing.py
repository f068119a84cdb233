"""Drives the browser with Textual's pilot, and reads its screen as text."""

import asyncio
import os
import re
from pathlib import Path

from support import ROOT, git, write

from gitmem.frontends.tui.app import Browser
from gitmem.store.browsing import BrowsedStores

STUDIO = """
=== fact/kiln.md
---
type: fact
title: The kiln fires at 1200 degrees and takes all night to cool
scope: pots
importance: 8
tags: [heat]
created: 2026-03-05
depends_on: "[[decision/gas]]"
sources: [https://example.com/kiln]
---
Load it by **noon**.
Never open it hot.

See [[nothing]].
=== fact/straße.md
---
type: Fact
title: Straße closes at six
created: 2026-03-04
---
The gate is locked.
=== fact/steel.md
---
type: fact
title: Pans are steel
scope: pans:main
created: 2026-03-03
---
They take any HEAT.
=== decision/gas.md
---
type: decision
title: Use gas
scope: pots
created: 2026-03-02
supersedes: "[[decision/wood]]"
---
It is hotter.
=== decision/wood.md
---
type: decision
title: Use wood
scope: pots
created: 2026-03-01
---
It is cheap.
"""


def commit(store, files, subject, day):
    write(store.path, files)
    git(store.path, "add", ".")
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T10:00:00Z")
    git(store.path, "commit", "-qm", subject, env=dates)


class Session:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            if not (len(key) == 1 and self.focus == "FilterInput"):
                await self.settle()
        await self.settle()

    async def settle(self):
        await self.pilot.pause(0)
        while any(
            not one.is_finished for one in self.app.workers if one.node is not self.app.screen
        ):
            await self.pilot.pause(0.02)
        await self.pilot.pause(0)

    async def wait_until(self, condition):
        """For what Textual draws a few frames later, such as the footer."""
        async with asyncio.timeout(30):
            while not condition():
                await self.pilot.pause(0.02)

    @property
    def focus(self):
        return type(self.app.focused).__name__

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def title_bar(self):
        return self.lines[0].strip()

    @property
    def footer(self):
        return self.lines[-1]

    @property
    def tree(self):
        return list(filter(None, (line.partition("│")[0].strip() for line in self.lines[2:-1])))

    @property
    def detail(self):
        """With its lines joined, so that wrapping does not matter."""
        return " ".join(" ".join(line.partition("│")[2] for line in self.lines[1:-1]).split())

    def check_snapshot(self, name):
        """RENEW_SNAPSHOTS=1 writes them anew."""
        file = Path(ROOT, "tests/frontends/tui/snapshots", f"{name}.txt")
        shown = re.sub(r"\b[0-9a-f]{7}\b", "0000000", self.screen) + "\n"
        if os.environ.get("RENEW_SNAPSHOTS"):
            write(file.parent, {file.name: shown})
        assert shown == file.read_text("utf-8")


def browse(*stores, size=(110, 32)):
    """Runs the function that it decorates, with a session on these stores."""

    async def run(script):
        app = Browser(BrowsedStores([str(store.path) for store in stores]))
        async with app.run_test(size=size, notifications=True) as pilot:
            await (session := Session(pilot)).settle()
            await script(session)

    return lambda script: asyncio.run(run(script))
