from mcp.server.mcpserver import MCPServer

server = MCPServer("Ann")


@server.tool()
def book(room: int, hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"{server.name} has room {room} for {hours}"


server.run(transport="streamable-http")
