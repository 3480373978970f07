"""Coding agents: their hooks and the MCP server."""
