"""The entry point. Scripts that are already installed import it from here, so it must not move."""

from gitmem.frontends.cli import main

__all__ = ["main"]
