"""The MCP server: tools with which an agent reads and writes memories, and cannot delete any."""

STDIO = "mcp-stdio"
"""The `origin` recorded for calls that arrive on standard input."""
