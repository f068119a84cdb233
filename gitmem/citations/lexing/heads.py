"""Reads what a statement of a language with braces defines, from its outermost tokens.

They come joined by spaces, with each pair of brackets standing as its opener:
`export const total = ( => {`.
"""

import re
from typing import NamedTuple

FUNCTION, CONTAINER, VALUE = "function", "container", "value"
SCOPE = "scope"
"""A block that prefixes the names within it but is no symbol itself, as Rust's `impl`."""

_NAME = r"(?!\d)[\w$#]++'?+"
_PATH = rf"(?<!\S)({_NAME}(?: (?:\.|::)(?: ~)? {_NAME})*+)"
_STRING = re.compile(r'"[^\n]{1,60}?(?= : )')
_ANGLES = re.compile(r" <(?: (?:[^ <>]+|[-=]>))* >(?!\S)")
_CONTROL = re.compile(
    r"(if|else|for|foreach|while|do|switch|try|catch|finally|with|return|throw|new|match|loop|case"
    r"|select|go|defer|using|lock|synchronized \(|when|import|package|use|await)(?!\S)(?! :)"
)
_DECLARED = re.compile(rf"(?<!\S)(?:function|fn|func|fun|def)(?: [*(&])? {_PATH} [(\[]")
_FUNCTION_VALUE = re.compile(rf"(?:{_PATH} = )*(?:async )?(?:function\b|\S+ (?:: .* )?=>)")
_SCOPE = re.compile(rf"(?:unsafe |public )?(?:impl(?: .* for)?(?: &| dyn| mut)*|extension) {_PATH}")
_CONTAINER = re.compile(
    r"(?<!\S)(?:class|struct|interface|enum(?! class)|trait|union|namespace|mod|module|object"
    rf"|record|protocol|message|service|macro_rules !) {_PATH}(?! [*&]| \w+ \().* \{{"
)
_METHOD = re.compile(rf"{_PATH}(?: \?)? \(.* \{{")
_BODILESS = re.compile(rf"(?:(?:{_NAME}|[.?\[]) )*(?<![.] )(?<= )({_NAME}) \( (?:;$|throws |=> )")
_WITHOUT_VALUE = re.compile(r"(?:# define|(?:pub )?(?:type|struct)) (\w+)|typedef .* (\w+) ;$")
_KEYED = re.compile(rf"(?:[a-z]+ )*?{_PATH}(?: \?| !')? : ")


class DefinedName(NamedTuple):
    name: str
    kind: str


def defined_by(head: str, language: str, *, in_braces: bool) -> DefinedName | None:
    """What a head defines. Outside braces, as in a call, only a function or class has a name."""
    if _CONTROL.match(head):
        return None
    head = _without_type_arguments(re.sub(r"\boperator \S+?(?: \S+)??(?= \()", "operator", head))
    left, equals, right = head.partition(" = ")
    is_script = language in ("script", "json")
    key = (_STRING.match(left) or _KEYED.match(left)) if is_script and in_braces else None
    if key:
        name = key[1] if key.groups() else key[0]
        is_function = _FUNCTION_VALUE.match(right or head[key.end() :].removeprefix(" : "))
        return _definition(name, FUNCTION if is_function else VALUE)
    if found := _DECLARED.search(left):
        return _definition(found[1], FUNCTION)
    if found := _SCOPE.match(left):
        return _definition(found[1], SCOPE)
    if found := _CONTAINER.search(left):
        return _definition(found[1], CONTAINER)
    found = _METHOD.search(left) if language not in ("go", "rust", "css") and in_braces else None
    if found and found[1] not in ("function", "func", "async") and "=>" not in left:
        return _definition(found[1], FUNCTION)
    # Only in Java: in C, a head with no body is a prototype of a function defined elsewhere.
    if language == "java" and in_braces and (found := _BODILESS.match(left)):
        return _definition(found[1], FUNCTION)
    if found := _WITHOUT_VALUE.match(left):
        return _definition(found[1] or found[2], VALUE)
    if equals and in_braces and (name := _assigned(left, language)):
        return _definition(name, FUNCTION if is_script and _FUNCTION_VALUE.match(right) else VALUE)
    return None


def _assigned(left: str, language: str) -> str | None:
    """The name that is assigned: `x` in `int x[]`, `let x: T` and Go's `var x T`."""
    typed = left.partition(" : ")[0].rstrip(" [")
    names = [name for name in re.findall(_PATH, typed) if name not in ("var", "const", "let")]
    if not names or typed.endswith(("(", "{")):
        return None
    return str(names[0 if language == "go" else -1])


def _without_type_arguments(head: str) -> str:
    head = head.replace(" >=", " > =")
    count = 1
    while count:
        head, count = _ANGLES.subn("", head)
    return head.removeprefix("template ")


def _definition(name: str, kind: str) -> DefinedName:
    if name.startswith('"'):
        return DefinedName(name[1:].strip(), kind)
    name = re.sub(r"[ ']", "", name).replace("::", ".").replace(".prototype.", ".")
    return DefinedName(re.sub(r"^(this|module\.exports|exports)\.", "", name), kind)
