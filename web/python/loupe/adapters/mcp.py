"""The servers of FastMCP and of the MCP SDK. Each is reached through its own client, in memory."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from loupe.runner import execution, frameworks
from loupe.runner.frameworks import Framework, Result, Tool
from loupe.runner.link import Json
from loupe.runner.patches import Patch, around


class FastMCP(Framework):
    id = distribution = "fastmcp"

    def patches(self) -> dict[str, Patch]:
        return {"fastmcp.server.server": lambda module: _serve_nowhere(module.FastMCP, "async", "http_async")}

    def tools_in(self, value: Any) -> list[Tool]:
        if not frameworks.is_a(value, "fastmcp", "FastMCP"):
            return []

        def connect() -> Any:
            from fastmcp import Client

            return Client(value)

        connection, listed = _Connection(connect, "call_tool_mcp"), asyncio.run(value.list_tools())
        return [connection.tool(tool.to_mcp_tool(), getattr(tool, "fn", None)) for tool in listed]

    def adopt(self, function: Callable[..., Any]) -> Json:
        import fastmcp

        return self.tools_in(fastmcp.FastMCP(tools=[function]))[0].definition or {}


class MCP(Framework):
    id = distribution = "mcp"

    def patches(self) -> dict[str, Patch]:
        ways = ("sse_async", "streamable_http_async")
        return {"mcp.server.mcpserver.server": lambda module: _serve_nowhere(module.MCPServer, *ways)}

    def tools_in(self, value: Any) -> list[Tool]:
        if not frameworks.is_a(value, "mcp", "MCPServer"):
            return []
        from mcp import Client

        connection = _Connection(lambda: Client(value), "call_tool")
        written = {tool.name: tool.fn for tool in value._tool_manager.list_tools()}
        return [connection.tool(tool, written.get(tool.name)) for tool in asyncio.run(value.list_tools())]

    def adopt(self, function: Callable[..., Any]) -> Json:
        from mcp.server.mcpserver import MCPServer

        server = MCPServer("compared")
        server.add_tool(function)
        return self.tools_in(server)[0].definition or {}


class _Connection:
    """It opens with the first call and stays open, so that what the server's lifespan makes lasts."""

    def __init__(self, connect: Callable[[], Any], method: str) -> None:
        self._connect, self._method = connect, method
        self._client: asyncio.Future[Any] | None = None

    async def _hold(self, opened: asyncio.Future[Any]) -> None:
        try:
            async with self._connect() as client:
                opened.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:
            self._client = None
            opened.set_exception(error)

    def tool(self, listed: Any, written: Any) -> Tool:
        async def invoke(_call_id: str, arguments: str) -> Result:
            if self._client is None:
                self._client = asyncio.get_running_loop().create_future()
                self._holding = asyncio.ensure_future(self._hold(self._client))
            client = await asyncio.shield(self._client)
            result = await getattr(client, self._method)(listed.name, json.loads(arguments))
            text = "\n".join(getattr(part, "text", None) or part.model_dump_json() for part in result.content)
            return Result(text, failed=result.is_error)

        definition = {"name": listed.name, "description": listed.description, "parameters": listed.input_schema}
        return Tool(listed.name, invoke, written, definition)


def _serve_nowhere(server: type, *ways: str) -> None:
    def note(*_args: Any, **_options: Any) -> None:
        execution.report("hint", "Loupe's loop calls this server's tools in memory, so it opens no port.", 0)

    async def note_later(*_args: Any, **_options: Any) -> None:
        note()

    around(server, "run")(note)
    for way in ("stdio_async", *ways):
        around(server, f"run_{way}")(note_later)
