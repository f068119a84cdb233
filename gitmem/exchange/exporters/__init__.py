"""One module per format. Each `write` returns the memory count, and whether the target changed.

No exporter changes the store.
"""
