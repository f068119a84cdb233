"""Search by meaning: a local model, its vectors, and how near they are."""

import os

# Unless this is set before it loads, onnxruntime keeps a device id and reports over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
