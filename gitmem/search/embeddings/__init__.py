"""Search by meaning: a local model, its vectors, and how near they are.

Nothing imports numpy or onnxruntime until `has_model` is true, or a model is being chosen.
"""

import os

from gitmem.index.cache import View
from gitmem.vcs.layout import Layout

# Unless this is set before it loads, onnxruntime keeps a device id and reports over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def choice_file(layout: Layout) -> str:
    return os.path.join(layout.local, "model.json")


def has_model(view: View) -> bool:
    return view.is_present and os.path.exists(choice_file(view.layout))
