"""Finds passwords by where they stand: in an address, after a telling name, or in a header.

Each pattern starts with a literal and is run on lower-cased bytes, which keeps large texts quick.
"""

import re
from collections.abc import Iterator

_BARE = rb"""(?:[^\s"'`\\]|\\(?![nrt"]))"""
# A bare value is judged by its start, so that a long one is not read once for each name in it.
_REST = re.compile(_BARE + rb"*+")
_VALUE = (
    rb"""(?:\\"(?P<escaped>[^"\\\n]++)|"(?P<double>(?:[^"\\\n]|\\.)++)|'(?P<single>[^'\n]++)"""
    rb"|(?P<bare>%s{1,80}+))" % _BARE
)
_ASSIGNED = (
    rb"""(?P<suffix>(?:_[a-z0-9]{1,20}+){0,4}+)\\?["']?(?P<sign>[ \t]*+(?::?=>?|:)[ \t]*+| )"""
)
_NAMES = (rb"pass(?:word|wd|phrase)?", rb"pwd", rb"secret", rb"token", rb"key", rb"credentials?")
_NAMED = [re.compile(name + _ASSIGNED + _VALUE) for name in _NAMES]
_PLACED = [
    re.compile(pattern)
    for pattern in (
        rb"://[^\s/:@]*+:([^\s/]+)@",
        rb"://([\w-]{20,}+)@",
        rb"""authorization\\?["']?[:=][ \t]*+\\?["']?(?:[a-z]++ )?([\w.~+/=-]{8,}+)""",
        rb"bearer ((?=[a-z._~+/-]*+\d)[\w.~+/=-]{16,}+)",
        rb"(eyj(?<![\w-]eyj)[\w-]{8,}+\.eyj[\w-]{8,}+\.[\w-]*+)",
        rb"""curl [^\n]{0,400}?(?<= )(?:-u ?|--user[ =])["']?[^\s:]{1,100}+:([^\s"']++)""",
        rb"""mysql[^\n]{0,200}? -p["']?([^\s"']++)""",
    )
]
_NAME_START = re.compile(rb"[\w-]*\Z")
_LONGEST_NAME = 40
# On their own these words are common in code, so in lower case they need a telling word before.
_COMMON_NAME = re.compile(rb"key|pass(?![wp])|pwd")
_TELLING = re.compile(rb"(api|access|secret|private|auth|account|sign|crypt|master|licen|db|smtp)")
_NOT_A_SECRET = re.compile(
    rb"[$<{%*=:]|\[redacted\]|(true|false|null|none|nil|undefined|str|string|yes|no)\W*\Z"
)
_ABOUT_A_SECRET = re.compile(rb"_(file|path|dir|url|name|id|type|count|length|limit|ttl|env)s?\Z")
_CODE = re.compile(rb"[a-z_.]++(?:[(\[]|[,;)]*+\Z)")


def password_spans(data: bytes) -> Iterator[tuple[int, int]]:
    lowered = data.lower()
    for pattern in _PLACED:
        for found in pattern.finditer(lowered):
            if not _NOT_A_SECRET.match(found[1]):
                yield found.span(1)
    for pattern in _NAMED:
        position = 0
        while named := pattern.search(lowered, position):
            position = named.end("sign")
            if _is_password(named, data):
                start, position = named.span(str(named.lastgroup))
                if rest := named.lastgroup == "bare" and _REST.match(lowered, position):
                    position = rest.end()
                yield start, position


def _is_password(found: re.Match[bytes], data: bytes) -> bool:
    """Whether the value after a name such as `token` is a secret, and not prose or code."""
    start, sign, value = found.start(), found["sign"], found[str(found.lastgroup)]
    if _NOT_A_SECRET.match(value) or _ABOUT_A_SECRET.search(found["suffix"]):
        return False
    before = _NAME_START.search(found.string, max(start - _LONGEST_NAME, 0), start)
    prefix = before[0] if before else b""
    is_variable = data[start - len(prefix) : found.end("suffix")].isupper()
    if _COMMON_NAME.match(found[0]) and not _TELLING.search(prefix):
        is_apart = prefix.endswith(b"_") or (not prefix and found[0].startswith(b"key"))
        if not (is_variable and is_apart):
            return False
    if sign == b" ":
        return prefix.startswith(b"--") and not value.startswith(b"-")
    if sign == b"=" or found.lastgroup != "bare":
        return True
    # In `password: word` and `token = name`, only a word that ends its line can be a value.
    ends_line = found.string[found.end() : found.end() + 1] in (b"", b"\r", b"\n", b"\\")
    is_code = _CODE.match(value) and not (ends_line and value.isalpha())
    return not is_code
