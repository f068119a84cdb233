"""The page rewords some of the library's hints, so each rewording must still find its hint."""

import ast
import re

from support import ROOT


def texts_in(source):
    """Each string of a module. In an f-string, a variable that holds a string stands for it."""
    nodes = list(ast.walk(ast.parse(source)))
    assigned = {
        node.targets[0].id: node.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }

    def text_of(node, variables):
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.JoinedStr(values=parts):
                return "".join(text_of(part, variables) for part in parts)
            case ast.FormattedValue(value=ast.Name(id=name)) if name in variables:
                return text_of(variables[name], {})
        return "name"

    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = (node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr))
    return [text_of(node, assigned) for node in strings if node not in docstrings]


def test_each_rewording_fits_a_text_of_the_library():
    script = (ROOT / "web" / "src" / "hints.ts").read_text("utf-8")
    table = script.partition("const REWORDED")[2].partition("\n];")[0]
    patterns = re.findall(r"\[\s*/(.+)/,\s", table)
    assert len(patterns) == table.count("\n  [") > 0

    files = (one for one in (ROOT / "gitmem").rglob("*.py") if one.parent.name != "cli")
    sources = (file.read_text("utf-8") for file in files)
    advising = (source for source in sources if re.search(r"gitmem [a-z]| --[a-z]", source))
    texts = [text for source in advising for text in texts_in(source)]
    assert [one for one in patterns if not any(map(re.compile(one).search, texts))] == []
