"""The MCP server. Its SDK is an extra, and slow to import: no hook comes here."""
