from fastmcp import Context, FastMCP

server = FastMCP("Ann")


@server.tool
def book(room: int, context: Context, hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"{context.fastmcp.name} has room {room} for {hours}"


server.run()
