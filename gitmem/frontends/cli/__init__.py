"""The command line. A command parses, makes one call to the store, and prints."""

import gc
import sys

# Start-up makes many objects and no garbage: collecting would take a tenth of a search.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.argv[1:2] == ["hook"]:
        from gitmem.frontends.agent.hooks.client import answered_by_a_server

        if answered_by_a_server(sys.argv[1:]):
            gc.freeze()
            sys.exit(0)
    from gitmem.frontends.cli.root import run

    status = run()
    gc.freeze()  # Spares the collection at exit.
    sys.exit(status)
