"""The MCP server: tools with which an agent reads and writes memories, and cannot delete any."""

STDIO = "mcp-stdio"
"""The origin of what is done over standard input and output."""
