"""Draws docs/images/graph.svg: what lies around one decision of the sample store."""

import os
import tempfile
from pathlib import Path

from gitmem import Store

PICTURE = Path(__file__).parents[1] / "images" / "graph.svg"

with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(HOME=scratch, XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)
    store = Store.init(Path(scratch, "demo"), sample=True)
    graph = store.graph("retries-reuse-idempotency-key", depth=2, inactive=True)
    PICTURE.write_text(graph.draw("svg"), encoding="utf-8")
