"""Makes docs/images/editor.png: VS Code with the extension, on the sample store.

Needs `code-server`, `chromium`, and the packaged extension.
"""

import os
import sys
import tempfile
from pathlib import Path

from gitmem import Store

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tests"))

from frontends.editor.programs import from_palette, vscode  # noqa: E402

LOOK = {
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.activityBar.location": "hidden",
    "workbench.statusBar.visible": False,
    "breadcrumbs.enabled": False,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "editor.occurrencesHighlight": "off",
    "editor.fontSize": 13,
}
TYPED = "It replaces [[new-key-per-retry]]."

with tempfile.TemporaryDirectory() as home:
    os.environ.update(HOME=home, XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
    store = Store.init(Path(home, "larder"), sample=True)
    with vscode(store.path, Path(home), LOOK, viewport={"width": 1400, "height": 800}) as page:
        from_palette(page, "src/pay/retry.py", "retry.py")
        page.get_by_text("Memory: ").first.wait_for()
        page.keyboard.press("Control+b")
        from_palette(page, ">View: New Editor Group to the Left")
        from_palette(page, "retries-reuse-idempotency-key.md")
        page.get_by_text("History: ").first.wait_for()
        page.mouse.move(0, 0)
        page.keyboard.press("Control+End")
        page.keyboard.insert_text(TYPED)
        page.wait_for_selector(".squiggly-inline-deprecated")
        for _ in range(8):
            page.keyboard.press("ArrowLeft")
        page.keyboard.press("Control+k")
        page.keyboard.press("Control+i")
        page.get_by_text("Last changed").first.wait_for()
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "docs/images/editor.png")
