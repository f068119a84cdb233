"""Minor changes of Python, by its own parser."""
