"""The rules of the layout that import-linter and ruff cannot hold."""

import ast
import re

from support import ROOT

SOURCES = [*(ROOT / "gitmem").rglob("*.py"), *(ROOT / "lsp/gitmem_lsp").rglob("*.py")]
STATEMENT = re.compile(r"\s*(select|pragma|(insert|replace) into|delete from|create table) ")

# Each of these is the one home of a database other than the catalogue, which `index` has.
OTHER_DATABASES = {
    "citations/cache_file.py",
    "citations/verdict_cache.py",
    *(
        f"digests/{name}.py"
        for name in ("database", "edits", "keeping", "lessons", "queries", "searching")
    ),
    "exchange/importers/mait_code.py",
    "local_state/usage.py",
    "search/embeddings/vector_cache.py",
    "source_index/queries.py",
    "source_index/tables.py",
    "vcs/locks.py",
}


def is_sql(node):
    if isinstance(node, ast.Call) and node.args:  # A condition on the catalogue is SQL too.
        is_text = isinstance(node.args[0], ast.Constant | ast.JoinedStr)
        return is_text and ast.unparse(node.func).endswith(("Selection", ".narrowed"))
    return isinstance(node, ast.Constant) and STATEMENT.match(str(node.value))


def test_sql_stays_with_the_owner_of_its_database():
    with_sql = {
        "/".join(path.relative_to(ROOT).parts[1:])
        for path in SOURCES
        if any(map(is_sql, ast.walk(ast.parse(path.read_text("utf-8")))))
    }
    assert {path for path in with_sql if not path.startswith("index/")} == OTHER_DATABASES


def test_the_architecture_page_describes_each_package():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    packages = [*ROOT.glob("gitmem/*/__init__.py"), *ROOT.glob("gitmem/frontends/*/__init__.py")]
    names = [path.parent.relative_to(ROOT / "gitmem").as_posix() for path in packages]
    assert [name for name in names if name != "frontends" and f"| `{name}` |" not in page] == []
