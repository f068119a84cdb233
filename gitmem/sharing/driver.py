"""Git's merge driver: `python -m gitmem.sharing.driver BASE OURS THEIRS PATH`.

The result replaces OURS. On any status but 0, the registered command lets git merge.
Users' git config holds that command, so this module must keep its name, place and arguments.
"""

import sys
from pathlib import Path

from gitmem.model.printable import printable
from gitmem.sharing.file_merge import merge_file


def main(base: str, ours: str, theirs: str, path: str) -> int:
    merged = merge_file(path, *(Path(file).read_bytes() for file in (base, ours, theirs)))
    if merged is None:
        return 1
    Path(ours).write_bytes(merged.text.encode())
    for conflict in merged.conflicts:
        sys.stderr.write(printable(f"gitmem: {path}: {conflict}") + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
