"""The command line. A command parses, makes one call to the store, and prints."""

from gitmem.cli.root import main

__all__ = ["main"]
