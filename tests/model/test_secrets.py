import re

import pytest

from gitmem.model.secrets import find_secrets, redact


def filler(length):
    return ("A1B2C3D4" * 20)[:length]


def key_line(edge):
    return f"-----{edge} OPENSSH PRIVATE" + " KEY-----"


TOKENS = {
    "a private key": f"{key_line('BEGIN')}\n{filler(64)}\n{key_line('END')}",
    "an AWS access key": "AKIA" + filler(16),
    "a GitHub token": "ghp_" + filler(36),
    "a GitLab token": "glpat-" + filler(20),
    "a Slack token": "xoxb-" + "1234-" + filler(24),
    "a Stripe key": "sk_live_" + filler(24),
    "an Anthropic key": "sk-ant-" + "api03-" + filler(90),
    "an OpenAI key": "sk-proj-" + filler(60),
    "a Google API key": "AIza" + filler(35),
    "an npm token": "npm_" + filler(36),
    "a PyPI token": "pypi-AgE" + filler(60),
    "a Hugging Face token": "hf_" + filler(34),
    "a SendGrid key": f"SG.{filler(22)}.{filler(43)}",
    "an age secret key": "AGE-SECRET-KEY-1" + filler(58),
}


@pytest.mark.parametrize("kind", TOKENS)
@pytest.mark.parametrize("around", ["{}", "KEY='{}'.", 'note: "first\\n{}"'])
def test_a_well_known_format_is_found_with_its_line(kind, around):
    text = "One\n" + around.format(TOKENS[kind])
    assert [(found.kind, found.line) for found in find_secrets(text.encode())] == [(kind, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "password = hunter2",
        "Tokens start with ghp_ or sk-ant-.",
        f"A key file starts with `{key_line('BEGIN')}`.",
        f"commit {'ab12' * 10}",
        "base64AKIA" + filler(16),
        "task-" + filler(48),
        "pk_live_" + filler(24),
    ],
)
def test_nothing_vaguer_is_a_secret(text):
    assert find_secrets(text.encode()) == []


@pytest.mark.parametrize("kind", TOKENS)
def test_a_well_known_format_is_redacted_whole(kind):
    redacted = redact(f"Before {TOKENS[kind]} and after.")
    assert redacted.replace("sk[", "[") == "Before [redacted] and after."


@pytest.mark.parametrize("last", [key_line("END"), ""])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n"])
def test_no_line_of_a_long_private_key_is_left(last, line_end):
    lines = [key_line("BEGIN"), *[filler(64)] * 50, last, "It failed."]
    assert redact(line_end.join(lines)).replace(line_end, "") == "[redacted]It failed."


@pytest.mark.parametrize(
    "text",
    [
        "postgres://app:«p@ss:w0rd»@db.example.com/app",
        "redis://:«hunter2»@cache:6379",
        "export DB_PASSWORD=«hunter2» && make",
        "PGPASSWORD=«swordfish» psql",
        "STRIPE_KEY='«two words»' NODE_ENV=test",
        "KEY=«value»",
        "SECRET_KEY_BASE=«abc»\nPORT=80",
        "aws_secret_access_key = «wJalr/K7MDENG+bPx»",
        '{"apiKey": "«a\\"b»", "user": "ann"}',
        '{\\"password\\": \\"«hunter2»\\"}',
        "password: «swordfish»\nuser: ann",
        "login --password «hunter2» --token=«abc»",
        "curl -H 'Authorization: Bearer «abc.def-123»' -u ann:«hunter2» localhost",
        "mysql -u root -p«hunter2» app",
        "cookie «eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SflKxw»",
        "naïve \udcff TOKEN=«sécret»",
        "max_tokens=100 token_count=5 PASSWORD_FILE=/run/pw TOKEN=$TOKEN PWD=/home/ann",
        "sorted(rows, key=len); token = read_token(path); if token == other: pass",
        "The token: it expires. Pass the key to ssh://git@example.com:22/a and http://a:80/b@c",
        "--- PASS: TestLogin (0.01s)\nPASS: 12 bypass=1 monkey=2",
    ],
)
def test_a_password_is_redacted_by_where_it_stands(text):
    expected = re.sub("«.*?»", "[redacted]", text)
    assert redact(re.sub("[«»]", "", text)) == redact(expected) == expected
