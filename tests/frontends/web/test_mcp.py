"""MCP over HTTP, with the SDK's own client."""

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


def with_client(api, talk):
    async def run():
        headers = {"Authorization": api.headers["Authorization"]}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{api.base_url}/mcp", http_client=http)) as client,
        ):
            return await talk(client)

    return anyio.run(run)


def test_an_agent_saves_and_recalls(api, store):
    async def talk(client):
        await client.call_tool("remember", {"text": "The kiln fires at 1200 degrees"})
        return await client.call_tool("recall", {"query": "kiln"})

    assert "1200 degrees" in with_client(api, talk).content[0].text
    assert store.log().results[0].origin == "mcp-http"


def test_a_read_only_server_offers_no_tool_that_writes(serve, store):
    async def talk(client):
        return (await client.list_tools()).tools

    tools = with_client(serve(store, read_only=True), talk)
    assert tools and all(tool.annotations.read_only_hint for tool in tools)
