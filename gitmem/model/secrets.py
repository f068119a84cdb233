"""Finds secrets in a text.

A write is refused only for private keys and tokens of well-known formats. `redact` also hides
what merely stands where a password would, since hiding too much stops no one's work.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from gitmem.errors import SecretFound

_FORMATS = {
    "a private key": rb"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    rb"(?:[ \t]*+[\r\n][\s>]*+[\w+/=]+|(?:\\[rn]|\s)*+[\w+/=]{20,})[\w+/=\s\\:,>]{0,400}",
    "an AWS access key": rb"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])",
    "a GitHub token": rb"g(?:h[pousr]_[A-Za-z0-9]{36,}|ithub_pat_\w{40,})",
    "a GitLab token": rb"glpat-[\w-]{20,}",
    "a Slack token": rb"xox[abeprs]-\d+-[A-Za-z0-9-]{10,}",
    "a Slack webhook": rb"hooks\.slack\.com/services/T\w{8,}/B\w{8,}/\w{20,}",
    "a Stripe key": rb"_live_(?<=[sr]k_live_)[A-Za-z0-9]{20,}",
    "an Anthropic key": rb"sk-ant-[a-z]+\d\d-[\w-]{32,}",
    "an OpenAI key": rb"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{48}(?!\w))",
    "a Google API key": rb"AIza[\w-]{35}(?![\w-])",
    "an npm token": rb"npm_[A-Za-z0-9]{36}(?!\w)",
    "a PyPI token": rb"pypi-AgE[\w-]{50,}",
    "a Hugging Face token": rb"hf_[A-Za-z0-9]{34}(?!\w)",
    "a SendGrid key": rb"SG\.[\w-]{22}\.[\w-]{43}",
    "an age secret key": rb"AGE-SECRET-KEY-1[A-Z0-9]{58}",
}
# Each pattern starts with a literal, which makes many searches faster than one alternation.
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _FORMATS.items()}
# A match inside a longer word, such as base64 data, is chance. One after `\n`, `%20` or a
# terminal's colour code counts.
_WORD_START = re.compile(
    rb"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})"
    rb"|(?<=\x1b\[[mK])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)|(?<=;\d{3}m)"
)
_IDENTIFYING_BYTES = 160
# Up to its last line, or else as far as its base64 goes.
_WHOLE_KEY = (
    rb"-----BEGIN [A-Z0-9 ]+-----(?:(?:[^-]++|-(?!----))*+-----END [A-Z0-9 ]+-----"
    rb"|(?:(?:\\[rn]|[\s>])*+(?:[\w-]+: .*|[\w+/=]{16,}))++)"
)

REDACTED = "[redacted]"


class Secret(NamedTuple):
    kind: str
    line: int
    token: bytes


def find_secrets(data: bytes) -> list[Secret]:
    data = data.replace(b"\0", b"")  # UTF-16 puts a NUL beside each character of a token.
    return [
        Secret(
            kind,
            data.count(b"\n", 0, found.start()) + 1,
            b"".join(found[0].split())[:_IDENTIFYING_BYTES],
        )
        for kind, found in _well_known(data)
    ]


def refuse_secret(text: str, where: str, known: Container[bytes] = ()) -> None:
    """Raise if the text holds a secret, other than one whose token is `known`."""
    for secret in find_secrets(text.encode(errors="replace")):
        if secret.token not in known:
            raise SecretFound(where, secret.kind)


def redact(text: str) -> str:
    """The text with `[redacted]` for each secret. What is left passes `find_secrets`."""
    from gitmem.model.passwords import password_spans

    data = text.encode(errors="surrogatepass").replace(b"\0", b"")
    spans = [*(_whole_span(found) for _, found in _well_known(data)), *password_spans(data)]
    parts: list[bytes] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += [data[done:start], REDACTED.encode()]
        done = max(done, end)
    redacted = b"".join([*parts, data[done:]]).decode(errors="surrogatepass")
    # A token that was joined to the end of another now starts a word.
    return (
        redact(redacted)
        if spans and any(_well_known(redacted.encode(errors="replace")))
        else redacted
    )


def _well_known(data: bytes) -> Iterator[tuple[str, re.Match[bytes]]]:
    for kind, pattern in _PATTERNS.items():
        for found in pattern.finditer(data):
            if found[0].startswith((b"-", b"_")) or _WORD_START.match(data, found.start()):
                yield kind, found


def _whole_span(found: re.Match[bytes]) -> tuple[int, int]:
    """All of a secret. Of a private key, only the start is needed to find it."""
    key = re.compile(_WHOLE_KEY).match(found.string, found.start())
    return found.start(), (key or found).end()
