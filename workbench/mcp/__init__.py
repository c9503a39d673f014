"""The MCP tools, with which an agent fetches a provision, quotes it and checks itself."""
