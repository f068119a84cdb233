"""Symbols of the languages with braces: each statement's head is read for the name it defines."""

import re
from collections.abc import Iterator

from gitmem.code.lexing.tokens import END, OPEN_TEXT, Symbol, Tokens

_NAME = r"(?!\d)[\w$#]+'?"
_PATH = rf"{_NAME}(?: (?:\.|::)(?: ~)? {_NAME})*"
_ANGLES = r"(?: <(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)?"
_CONTROL = re.compile(
    r"(if|else|for|foreach|while|do|switch|try|catch|finally|with|return|throw|new|match|loop|case"
    r"|select|go|defer|using|lock|synchronized \(|when|import|package|use|await|export \{)(?!\S)"
    r"(?! :)"
)
# In a head, each pair of brackets stands as its opener. The first pattern that fits decides.
_FUNCTION_VALUE = r"(?:async )?(?:function\b|(?:<.*> )?\S+ (?:: .* )?=>)"
_ASSIGNED = rf"(?:(?:[a-z]+|\() )*?(?P<name>{_PATH}|\"[^\n]{{1,60}}?)(?: \?| !')?"
_FUNCTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ASSIGNED}(?: : [^=]*)? [=:] (?:{_PATH} = )*{_FUNCTION_VALUE}",
        rf"(?:[^=]* )?(?:function|fn|func|fun|def)(?: \*| \(| &|{_ANGLES})"
        rf" (?P<name>{_PATH}) [(<\[]",
    )
]
_CONTAINER = re.compile(
    rf"(?:[^=]* )?(?:impl{_ANGLES}(?: .* for)?(?: &| dyn| mut)*"
    r"|class|struct|interface|enum|trait|union|namespace|mod|module|object|record|protocol"
    rf"|extension|message|service|macro_rules !|type) (?P<name>{_PATH})"
    r"(?! [*&]| \w+ \()(?: [^=]*)? \{"
)
_METHOD = re.compile(
    rf"(?:[^=(]* )??(?P<name>{_PATH}(?: (?<=operator )[^\w(]+?)?){_ANGLES} \((?: [^=]*)? \{{"
)
_VALUE = re.compile(rf"{_ASSIGNED}{_ANGLES}(?: [^=(]*)? = |# define (?P<macro>\w+)")
_DECLARED = re.compile(r"(?:[^=(]* )?(?P<name>[A-Za-z_]\w*)(?: \[)* = ")
_TYPE = re.compile(rf"type (?P<name>{_NAME}) |typedef .* (?P<alias>\w+) ;$")
_KEY = re.compile(rf"{_ASSIGNED} : ")
_TEMPLATE = re.compile(rf"^template{_ANGLES} ")
_CARRY_ON = frozenset((*".,;()=?:|&>[", END, "&&", "||", "??", "=>", "as", "else", "from"))
_LONGEST_HEAD = 60


def symbols_of(tokens: Tokens, language: str) -> list[Symbol]:
    outline = _Outline(tokens, is_script=language in ("script", "json"))
    return sorted(outline.symbols(), key=lambda symbol: (symbol.start, -symbol.end))


class _Outline:
    def __init__(self, tokens: Tokens, is_script: bool) -> None:
        self.texts, self.breaks, self.is_script = tokens.texts, tokens.breaks, is_script
        was_broken, self.closers = tokens.broken, tokens.pairs()
        tokens.broken = was_broken

    def symbols(self) -> Iterator[Symbol]:
        blocks = [(0, len(self.texts), "", False)]
        while blocks:
            start, end, scope, in_function = blocks.pop()
            for statement in self._statements(start, end):
                inner = [one for one in statement if self.closers.get(one, one) > one + 1]
                name, is_function = "", False
                if not in_function or any(self.texts[one] == "{" for one in statement):
                    head = self._past_decorators(statement)
                    name, is_function = self._defined(head, in_function, start - 1)
                if name:
                    last = self.closers.get(statement[-1], statement[-1])
                    yield Symbol(scope + name, statement[0], head[0], last + 1)
                within = (f"{scope}{name}." if name else scope), in_function or is_function
                blocks += [(one + 1, self.closers[one], *within) for one in inner]

    def _statements(self, position: int, end: int) -> Iterator[list[int]]:
        """Each as the positions of its outermost tokens."""
        texts, angles = self.texts, 0
        statement: list[int] = []
        while position < end:
            text = texts[position]
            if text == END or (text == "," and self.is_script and angles <= 0):
                is_over = not (text == END and self._is_decorator(statement))
            else:
                statement.append(position)
                angles += text.count("<") - text.count(">") if text in "<<>>>" else 0
                position = self.closers.get(position, position)
                following = texts[position + 1] if position + 1 < end else END
                is_over = (
                    text == ";"
                    or (position + 1 in self.breaks and not self._is_decorator(statement))
                    or (text == "{" and following not in _CARRY_ON and not self._goes_on(statement))
                    or (text == ":" and texts[statement[0]] in ("public", "private", "protected")
                        and len(statement) == 2)
                )  # fmt: skip
            if is_over and statement:
                yield statement
                statement, angles = [], 0
            position += 1
        if statement:
            yield statement

    def _goes_on(self, statement: list[int]) -> bool:
        """Whether these braces are a type's, and the name or the body is yet to come."""
        before = self.texts[statement[-2]] if len(statement) > 1 else ""
        is_result = (
            before in (":", "interface")
            and self.texts[self.closers.get(statement[-1], -1) + 1] == "{"
        )
        return is_result or self.texts[statement[0]] == "typedef"

    def _is_decorator(self, statement: list[int]) -> bool:
        is_marked = bool(statement) and self.texts[statement[0]] == "@"
        return is_marked and not self._past_decorators(statement)

    def _past_decorators(self, statement: list[int]) -> list[int]:
        """Without `@name(...)` and `#[...]` at its start."""
        words, done = [self.texts[one] for one in statement[:_LONGEST_HEAD]] + ["", "", ""], 0
        while words[done] == "@" or words[done : done + 2] == ["#", "["]:
            done += 2
            while words[done] == "." and words[done + 1]:
                done += 2
            done += words[done] == "("
        return statement[done:]

    def _defined(self, head: list[int], in_function: bool, opener: int) -> tuple[str, bool]:
        """The name, if any, and whether it is a function's."""
        words = [self.texts[one] for one in head[:_LONGEST_HEAD]]
        text = _TEMPLATE.sub("", " ".join(words))
        around = self.texts[opener] if opener >= 0 else "{"
        if around == OPEN_TEXT or _CONTROL.match(text):
            return "", False
        if found := next(filter(None, (pattern.match(text) for pattern in _FUNCTIONS)), None):
            receiver = self._receiver(head[1]) if words[:2] == ["func", "("] else ""
            return receiver + _tidied(found["name"]), True
        if found := _CONTAINER.match(text):
            return _tidied(found["name"]), False
        if (found := _METHOD.match(text)) and found["name"] not in ("function", "func"):
            return _tidied(found["name"]), True
        if in_function or (around != "{" and self.texts[opener - 1] not in ("const", "var")):
            return "", False
        patterns = (_KEY, _VALUE) if self.is_script else (_TYPE, _VALUE, _DECLARED)
        is_typed = not self.is_script and not {"const", "static", "let", "var", "val"} & {
            words[0] if words else ""
        }
        if is_typed and ":" not in words:
            patterns = (_TYPE, _DECLARED, _VALUE)
        found = next(filter(None, (pattern.match(text) for pattern in patterns)), None)
        return _tidied(found[found.lastgroup or 0]) if found else "", False

    def _receiver(self, opener: int) -> str:
        """Go's `(c *Cart[T])` gives `Cart.`"""
        inside = " ".join(self.texts[opener + 1 : self.closers.get(opener, opener)])
        return "".join(f"{name}." for name in re.findall(r"\w+", inside.partition("[")[0])[-1:])


def _tidied(name: str) -> str:
    if name.startswith('"'):
        return name[1:]
    name = re.sub(r"[ ']", "", name).replace("::", ".").replace(".prototype.", ".")
    return re.sub(r"^(this|module\.exports|exports)\.", "", name)
