"""Finds private keys and tokens of well-known formats, and nothing vaguer."""

import re
from typing import NamedTuple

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
# A match inside a longer word, such as base64 data, is chance. One after `\n` or `%20` counts.
_WORD_START = re.compile(rb"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})")
_IDENTIFYING_BYTES = 160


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
        for kind, pattern in _PATTERNS.items()
        for found in pattern.finditer(data)
        if found[0].startswith((b"-", b"_")) or _WORD_START.match(data, found.start())
    ]
