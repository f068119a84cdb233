"""The globs of `applies_to`: lines as in `.gitignore`, with `{a,b}` for alternatives."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MOST_ALTERNATIVES = 200
# Matching takes time that grows with the power of their number.
_MOST_STARS = 8
_COMMA_OUTSIDE_BRACES = r",(?![^{}]*\})"


class Pattern(NamedTuple):
    """A glob as a regular expression, so that matching needs no library."""

    glob: str
    expression: str
    includes: bool


def globs_in(text: str) -> list[str]:
    """The globs in a text such as `*.go, docs/*.{md,txt}`."""
    return list(filter(None, map(str.strip, re.split(_COMMA_OUTSIDE_BRACES, text))))


def patterns_of(glob: str) -> list[Pattern]:
    """Raises ValueError for a glob that cannot be used."""
    import bracex

    if len(re.findall(r"\*+", glob)) > _MOST_STARS:
        raise ValueError(f"'{glob}' has over {_MOST_STARS} wildcards")
    if ".." in re.split(r"[/\\]", glob):
        raise ValueError(f"'{glob}' has `..`, and a glob starts at the project's root")
    try:
        forms = bracex.expand(glob, keep_escapes=True, limit=_MOST_ALTERNATIVES)
        return [Pattern(glob, *one) for form in forms for one in _expressions(form)]
    except bracex.ExpansionLimitException:
        raise ValueError(f"'{glob}' has over {_MOST_ALTERNATIVES} alternatives") from None
    except (ValueError, re.error):
        raise ValueError(f"'{glob}' is not a glob, such as src/**/*.py") from None


def matching_glob(patterns: Iterable[Pattern], path: str) -> str | None:
    """The glob that takes in a path from the project's root. The last that matches decides."""
    found = None
    for glob, expression, includes in patterns:
        if re.search(expression, path):
            found = glob if includes else None
    return found


def _expressions(glob: str) -> Iterator[tuple[str, bool]]:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    # A backslash that escapes nothing is Windows's separator.
    glob = re.sub(r"^(!?)\./", r"\1/", re.sub(r"\\(?![\[\]{}?#!, ])", "/", glob))
    # `app/[id]/page.tsx` is far more often a folder's name than a choice of letters.
    as_named = re.sub(r"(?<!\\)([\[\]])", r"\\\1", glob)
    for form in dict.fromkeys([as_named, glob]):
        expression, includes = GitIgnoreBasicPattern.pattern_to_regex(form)
        if expression is None:
            raise ValueError(glob)
        yield re.compile(expression).pattern, bool(includes)
