"""The operations that the command line, hooks, MCP server and dashboard share."""
