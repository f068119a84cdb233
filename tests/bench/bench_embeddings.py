"""Times embedding, and `search` and `context` with the default model. It fetches the model."""

import os
import shutil
from pathlib import Path

from harness import (
    GITMEM,
    arguments,
    compare,
    make_store,
    measure,
    needle_in,
    scratch_home,
    seconds,
)


def main():
    options = arguments(__doc__, runs=15)
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    with scratch_home() as home:
        store = make_store(home / "store", options.count)
        plain = shutil.copytree(store, home / "plain")
        measure(store, GITMEM, "trust")
        took, peak = measure(store, GITMEM, "embed")
        print(f"{f'embedding {options.count:,}':28} {took:5.0f} s    {peak:.0f} MB")
        prompt = f"what is {needle_in(store, 'global')} for?"

        def timing(folder, verb):
            return lambda _: seconds(folder, (GITMEM, verb, prompt, "--json"))

        search = timing(store, "search")
        compare("search, beside words alone", None, options.runs, timing(plain, "search"), search)
        compare("context, beside that", None, options.runs, search, timing(store, "context"))
        print(f"{'a search at its peak':28} {measure(store, GITMEM, 'search', prompt)[1]:5.0f} MB")


if __name__ == "__main__":
    main()
