"""The MCP server: tools with which an agent reads and writes memories, and cannot delete any."""
