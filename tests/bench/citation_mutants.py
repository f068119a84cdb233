"""Small edits to real code, one line each. A parser confirms that each alters the meaning."""

import random
import re
import shutil
from pathlib import Path

from citation_fates import GRAMMARS, tree_of

EDITS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rb"==", rb"!="),
        (rb" (<|>) ", rb" \1= "),
        (rb" \+ ", rb" - "),
        (rb" and ", rb" or "),
        (rb"&&", rb"||"),
        (rb"\bnot |!(?=\w)", rb""),
        (rb"\b(\d+)\b", rb"1\1"),
        (rb"\b(True|true|None|null|nil)\b", rb"other"),
        (rb"([a-z]{3,})(?=\W*$)", rb"\1s"),
        (rb"\((\w+), (\w+)", rb"(\2, \1"),
        (rb"\)(?=[;:]?$)", rb", extra)"),
        (rb"""(?<=[(= ])(['"])(\w+) """, rb"\1\2_"),
        (rb",(?=[)\]])", rb""),
        (rb"(\[\w+)\]", rb"\1,]"),
        (rb"(?<=[=*/%-] )\(([^()]+)\)", rb"\1"),
        (rb"^( +)(?=return |continue|break)", rb"\1    "),
        (rb"^    ( +\w)", rb"\1"),
        (rb"(?<=[\w)])(;?)$", rb" + 1\1"),
        (rb"(?<=[\w)]),$", rb", extra,"),
        (rb"^(\s+)(?=\w+[.(].*\);?$)", rb"\1return "),
    )
]
SHIFT = 2


def sources(folder):
    return [one for one in sorted(Path(folder).rglob("*")) if one.suffix in (".py", *GRAMMARS)]


def doubled(version, target):
    """All code now stands twice in its own file, and twice more in another."""
    shutil.rmtree(target, ignore_errors=True)
    for file in sources(version):
        data = file.read_bytes()
        for folder in ("one", "two"):
            copy = Path(target, folder, file.relative_to(version))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data + b"\n" + data)
    return target


def mutated(version, target, count):
    """Rows for about that many edited lines and as many others. All move down by `SHIFT`."""
    pick, rows = random.Random(4), []
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(version, target)
    files = [file for file in sources(target) if 1000 < file.stat().st_size < 30_000]
    for file in files:
        lines, path = file.read_bytes().split(b"\n"), file.relative_to(target)
        wanted = -(-count // len(files))
        edited = _edit(file, lines, wanted, pick)
        code = [n for n, line in enumerate(lines) if re.match(rb"\s*\w", line) and n not in edited]
        for number in (*edited, *pick.sample(code, min(wanted, len(code)))):
            now = f"{path}#L{number + 1 + SHIFT}-L{number + 1 + SHIFT}"
            fate = "changed" if number in edited else "same"
            rows.append({"cite": f"{path}#L{number + 1}", "fate": fate, "now": [now]})
        file.write_bytes(b"\n" * SHIFT + b"\n".join(lines))
    return rows


def _edit(file, lines, wanted, pick):
    edited, tree = [], tree_of(file, b"\n".join(lines))
    for _ in range(wanted * 3 if tree else 0):
        pattern, replacement = pick.choice(EDITS)
        fitting = [n for n, line in enumerate(lines) if pattern.search(line) and n not in edited]
        if not fitting or len(edited) == wanted:
            continue
        number = pick.choice(fitting)
        was, lines[number] = lines[number], pattern.sub(replacement, lines[number], count=1)
        now = tree_of(file, b"\n".join(lines))
        # Spacing in a docstring is layout to gitmem, and meaning to a parser.
        is_spacing = now and now.replace(" ", "") == tree.replace(" ", "")
        if now in (None, tree) or is_spacing:
            lines[number] = was
        else:
            edited.append(number)
            tree = now
    return edited
