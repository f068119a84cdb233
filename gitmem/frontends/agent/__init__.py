"""The front ends for coding agents: the MCP server, the hooks, and connecting a host to both."""
