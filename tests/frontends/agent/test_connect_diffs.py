import json

import pytest

from gitmem.frontends.agent.connect import connect, disconnect

OTHER = {"command": "other", "args": ["--key=s3cret"], "env": {"TOKEN": "s3cret", "PIN": 98765}}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"mcpServers": {"other": OTHER}}),
        f'{{\n  "mcpServers": {{\n    "other": {json.dumps(OTHER)} // s3cret\n  }}\n}}\n',
    ],
)
def test_a_preview_hides_what_a_changed_line_carries_along(store, text):
    (store.path / ".mcp.json").write_text(text)
    for change in (connect, disconnect):
        shown = "".join(file.diff for file in change("claude-code", store).files)
        assert '"gitmem"' in shown and '"mcp"' in shown
        assert "s3cret" not in shown and "98765" not in shown
