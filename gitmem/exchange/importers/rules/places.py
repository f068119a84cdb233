"""Where each host keeps its rules, and so which files are rules and which folder they govern."""

from collections.abc import Iterator
from pathlib import Path

from gitmem.exchange.host_places import RULES_FOLDERS, RULES_NAMES, RULES_PATHS, has_a_rules_name
from gitmem.exchange.notes import files_under
from gitmem.exchange.records import ImportSource
from gitmem.settings.projects import code_repository
from gitmem.vcs.ignores import is_ignored

_ENDINGS = (".mdc", ".instructions.md")
_HOST_FOLDERS = {
    ".codex",
    ".gemini",
    *(place.partition("/")[0] for place in RULES_FOLDERS + RULES_PATHS),
}
HIDDEN_NAMES = sorted({*_HOST_FOLDERS, *(name for name in RULES_NAMES if name.startswith("."))})
# The folders whose host loads a file always, unless its header says otherwise.
_ALWAYS_LOADED = (
    *(".claude/rules", ".clinerules", ".roo/rules", ".kiro/steering", ".continue/rules"),
    *(".junie/rules", ".amazonq/rules", ".kilocode/rules"),
)
_OWN_SKILL = "/skills/remembering/SKILL.md"
_TEXTS = (".md", ".mdc", ".markdown", ".txt")


def is_text(file: Path) -> bool:
    return file.suffix.lower() in _TEXTS or has_a_rules_name(file)


def is_rules_file(file: Path) -> bool:
    is_named_so = has_a_rules_name(file) or file.name.lower().endswith(_ENDINGS)
    return is_named_so or (is_text(file) and _is_among_rules(file))


def is_loaded_by_default(file: Path, folder: Path) -> bool:
    """Whether its host loads it for all work in `folder`, where no header says when."""
    if _is_among_rules(file):
        return _is_among_rules(file, _ALWAYS_LOADED)
    is_at_the_top = file.parent == folder or file.parent.name in _HOST_FOLDERS
    return is_at_the_top and has_a_rules_name(file)


def rules_files(source: ImportSource, folder: Path) -> tuple[list[Path], dict[str, Path]]:
    """The rules under a folder, and the other texts by name.

    If none has a name or place that tells so, every text is one.
    """
    files = list(files_under(source, folder, hidden=HIDDEN_NAMES, obeys_ignores=True))
    is_mixed = any(is_rules_file(file) for _, file in files)
    rules, others = [], {}
    for name, file in files:
        if ".claude/worktrees/" in name or file.as_posix().endswith(_OWN_SKILL):
            continue  # Other checkouts of the same project, and what `connect` wrote.
        if is_rules_file(file) or (is_text(file) and not is_mixed):
            rules.append(file)
        elif is_text(file) or _is_among_rules(file):
            others[name] = file
    for name in _other_tools_folders(source, folder):
        source.skips.add("a hidden folder of no known host; import it by name", name)
    return rules, others


def _other_tools_folders(source: ImportSource, folder: Path) -> Iterator[str]:
    """New hosts keep appearing, and their rules must not be passed over in silence."""
    for place in sorted(folder.glob(".*")):
        if place.name in (".git", *HIDDEN_NAMES) or place.is_symlink() or not place.is_dir():
            continue
        if str(place) != source.store_root and not is_ignored(str(place)):
            files = files_under(ImportSource(place, "", True), place, (), obeys_ignores=True)
            if any(file.suffix.lower() in (".md", ".mdc") for _, file in files):
                yield place.name


def holds_rules(place: Path) -> bool:
    if not place.is_dir():
        return place.is_file() and is_rules_file(place)
    files = files_under(ImportSource(place, "", True), place, (), obeys_ignores=False)
    return any(is_rules_file(file) for _, file in files)


def holds_mostly_rules(folder: Path) -> bool:
    """Whether a folder is a host's, or has rules and at most a third as many other notes."""
    if folder.name in _HOST_FOLDERS or _is_among_rules(folder / "file"):
        return holds_rules(folder)
    files = files_under(ImportSource(folder, "", True), folder, HIDDEN_NAMES, obeys_ignores=True)
    kinds = [(is_rules_file(file), has_a_rules_name(file)) for _, file in files if is_text(file)]
    rules, others = sum(is_rule for is_rule, _ in kinds), kinds.count((False, False))
    # A vault may have a `CLAUDE.md` in each folder, and is still a vault.
    return rules > 0 and (not others or kinds.count((True, False)) >= 3 * others)


def governed_folder(file: Path, top: Path) -> Path:
    """The folder that a file's rules are about. Its name or its place may say, as hosts read it."""
    host = next((one for one in file.parents[:4] if one.name in _HOST_FOLDERS), None)
    if host and is_rules_file(file):
        return host.parent
    return file.parent if has_a_rules_name(file) else project_of(file.parent, top)


def project_of(folder: Path, without_git: Path) -> Path:
    repository = code_repository(str(folder))
    return Path(repository.work_tree) if repository else without_git


def _is_among_rules(file: Path, folders: tuple[str, ...] = RULES_FOLDERS) -> bool:
    path = file.as_posix()
    return any(f"/{folder}/" in path for folder in folders)
