"""Python's symbols: functions, classes, and the names that a module or a class assigns."""

from gitmem.code.lexing.tokens import BETWEEN, DEDENT, END, INDENT, Symbol, Tokens

_EDGES = frozenset((END, INDENT, DEDENT))


def symbols_of(tokens: Tokens) -> list[Symbol]:
    texts, symbols = tokens.texts, []
    blocks: list[Symbol | None] = []
    scopes = [("", False)]  # For each open definition: its name and a dot; if it is a function.
    start, decorated = 0, None
    for edge in [position for position, text in enumerate(texts) if text in _EDGES]:
        first, (scope, in_function) = texts[start], scopes[-1]
        keyword = start + (first == "async")
        if texts[edge] == DEDENT:
            if blocks and (closed := blocks.pop()):
                scopes.pop()
                symbols.append(closed._replace(end=_end_before(texts, edge)))
        elif texts[edge] == INDENT and texts[keyword] in ("def", "class"):
            name = scope + texts[keyword + 1]
            blocks.append(Symbol(name, start if decorated is None else decorated, start, edge))
            scopes.append((name + ".", texts[keyword] == "def"))
        elif texts[edge] == INDENT:
            blocks.append(None)
        elif not in_function and first.isidentifier() and texts[start + 1] in ("=", ":"):
            symbols.append(Symbol(scope + first, start, start, edge))
        decorated = None if first != "@" else start if decorated is None else decorated
        start = edge + 1
    return sorted(symbols, key=lambda symbol: symbol.start)


def _end_before(texts: list[str], position: int) -> int:
    while texts[position - 1] in BETWEEN:
        position -= 1
    return position
