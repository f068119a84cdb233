import pytest

from gitmem.model.secrets import find_secrets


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
