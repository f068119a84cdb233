"""The command line. A command parses, makes one call to the store, and prints."""

import gc
import sys

# Start-up makes many objects and no garbage: collecting would take a tenth of a search.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from gitmem.frontends.cli.root import run

    status = run()
    gc.freeze()  # Spares the collection at exit.
    sys.exit(status)
