"""Python's symbols: functions, classes, and the names that a module or a class assigns."""

from gitmem.citations.lexing.tokens import DEDENT, EDGES, INDENT, Symbol, Tokens


def symbols_of(tokens: Tokens) -> list[Symbol]:
    texts, symbols = tokens.texts, []
    blocks: list[Symbol | None] = []
    scopes = [("", False)]  # Each open definition's name plus a dot, and whether it is a `def`.
    start, decorated = 0, None
    for edge in [position for position, text in enumerate(texts) if text in EDGES]:
        first, (scope, in_function) = texts[start], scopes[-1]
        keyword = start + 1 if first == "async" else start
        if texts[edge] == DEDENT:
            if blocks and (closed := blocks.pop()):
                scopes.pop()
                symbols.append(closed._replace(end=tokens.trimmed(closed.head, edge)[1]))
        elif texts[edge] == INDENT and texts[keyword] in ("def", "class"):
            name = scope + texts[keyword + 1]
            blocks.append(Symbol(name, start if decorated is None else decorated, start, edge))
            scopes.append((name + ".", texts[keyword] == "def"))
        elif texts[edge] == INDENT:
            blocks.append(None)
        elif not in_function and first.isidentifier() and texts[start + 1] in ("=", ":"):
            symbols.append(Symbol(scope + first, start, start, edge))
        if first != "@":
            decorated = None
        elif decorated is None:
            decorated = start
        start = edge + 1
    return sorted(symbols, key=lambda symbol: symbol.start)
