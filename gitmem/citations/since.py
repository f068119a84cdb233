"""Which citations have become stale since a commit of the code, as in a pull request."""

from collections.abc import Sequence

from gitmem.citations.changes import explained
from gitmem.citations.checkout import Checkout
from gitmem.citations.judging import judge
from gitmem.citations.pins import pin_of
from gitmem.citations.resources import Target
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdict_cache import CachedVerdict
from gitmem.citations.verdicts import CitationVerdict, cited_path, cited_target, for_memory
from gitmem.errors import InvalidInput
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.model.vocabulary import STALE
from gitmem.vcs.file_versions import blobs_named
from gitmem.vcs.program import Git, fields

Judged = tuple[Citation, CitationVerdict]


def stale_since(view: View, base: str, judged: Sequence[Judged]) -> list[Judged]:
    """The stale citations, but for those that were as stale where this branch left `base`.

    A change that was minor there, and is so no longer, counts as new.
    """
    root = Roots(view.layout).here
    if root is None:
        raise InvalidInput("there is no code repository here", "Run it in the project's folder.")
    git = Git(root.folder)
    commit = git.commit(base)
    if commit is None and base == "HEAD":  # Before the first commit, everything is new.
        return [one for one in judged if one[1].state in STALE]
    if commit is None:
        hint = "Fetch it first. In GitHub Actions, check out with `fetch-depth: 0`."
        raise InvalidInput(f"'{base}' is not a commit of {root.folder}", hint)
    commit = git.ask("merge-base", commit, "HEAD") or commit
    stale = [one for one in judged if one[1].state in STALE and one[1].root == root]
    if not stale:
        return []
    citations = [citation for citation, _ in stale]
    then, newer = (
        _verdicts_at(view, root, commit, citations),
        _pinned_since(view, root, commit, citations),
    )
    return [
        (citation, now)
        for (citation, now), was, is_newer in zip(stale, then, newer, strict=True)
        if is_newer or was.state not in STALE or (was.minor and not now.minor)
    ]


class _CheckoutAt(Checkout):
    """A code root as a commit has it. Files that are the same on disk are read from there."""

    def __init__(self, root: CodeRoot, commit: str) -> None:
        git = Git(root.folder)
        paths = fields(git.run("ls-tree", "-rz", "--name-only", commit))
        super().__init__(root, lambda: paths)
        differing = git.run("diff-index", "-z", "--name-only", "--relative", commit, "--")
        names = {path: f"{commit}:./{path}" for path in fields(differing)}
        blobs = blobs_named(git, names.values())
        self._present = set(paths)
        self._own = {
            path: SourceFile(path, blobs[name]) if name in blobs else None
            for path, name in names.items()
        }

    def file(self, path: str) -> SourceFile | None:
        if path in self._own or path not in self._present:
            return self._own.get(path)
        return super().file(path)


def _verdicts_at(
    view: View, root: CodeRoot, commit: str, citations: list[Citation]
) -> list[CitationVerdict]:
    checkout = _CheckoutAt(root, commit)
    cited = [(cited_target(one) or Target(""), pin_of(one.entry)) for one in citations]
    found = {
        at: CachedVerdict(state, *(place or ()))
        for at, (state, place) in enumerate(judge(checkout, cited))
    }
    stale = {
        at: (cited_path(citations[at]), citations[at], one)
        for at, one in found.items()
        if one.state in STALE
    }
    found |= explained(checkout, stale, diffs=False)
    return [for_memory(view, citations[at], one, root) for at, one in found.items()]


def _pinned_since(view: View, root: CodeRoot, commit: str, citations: list[Citation]) -> list[bool]:
    """Whether each pin is of later code. The commit lacks that code, but was not stale by it."""
    git, pins = Git(root.folder), [pin_of(one.entry) for one in citations]
    if view.layout.prefix and view.layout.repository == root.repository:
        # The commit has the store too.
        wanted = "".join(f"code={pin.digest}\n" for pin in pins).encode()
        folder = f":(top,literal){view.layout.prefix}"
        held = git.ask("grep", "-ohF", "-f", "-", commit, "--", folder, stdin=wanted) or ""
        return [pin.digest not in held for pin in pins]
    # A pin names the commit that it was made on. After a rebase, only its file's blob is left.
    log = git.run("log", "--format=%H", "--raw", "--no-abbrev", "--no-renames", f"{commit}..HEAD")
    lines = (line.split() for line in log.decode(errors="replace").splitlines() if line)
    later = (commit, *(words[3] if len(words) > 3 else words[0] for words in lines))
    return [
        any(one.startswith((pin.blob, pin.commit or pin.blob)) for one in later) for pin in pins
    ]
