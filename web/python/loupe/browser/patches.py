"""What the sandbox changes in real packages as they are imported, since it has neither sockets nor threads."""

import pickle
from typing import Any, NoReturn

from loupe.browser import absent, loop
from loupe.browser.network import httpx, sockets
from loupe.runner.patches import Patch, around

# No package reports home.
ENVIRONMENT = {
    "AGNO_TELEMETRY": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}


def _urllib3_for_browsers(module: Any) -> None:
    """Its own support for browsers would go round the broker, to a network that the sandbox does not have."""
    module.inject_into_urllib3 = lambda: None


def _langgraph_checkpoints(module: Any) -> None:
    """They are kept as pickles, which is LangGraph's own fallback for what ormsgpack cannot encode."""
    module.JsonPlusSerializer.dumps_typed = lambda _, value: ("pickle", pickle.dumps(value))
    module.JsonPlusSerializer.loads_typed = lambda _, typed: pickle.loads(typed[1])


def _mcp_request_state(module: Any) -> None:
    """Every server makes this cipher, and uses it only with a client."""

    def refuse(*_: object) -> NoReturn:
        raise ImportError(absent.refusal("cryptography"))

    codec = module.AESGCMRequestStateCodec
    codec.__init__, codec.seal, codec.unseal = lambda *_, **__: None, refuse, refuse


def _rich_prompts(module: Any) -> None:
    """It prints a prompt and then reads with none, so the page would not know what it is asking."""

    @around(module.Console, "input")
    def _(read: Any, console: Any, prompt: Any = "", *, markup: bool = True, emoji: bool = True, **rest: Any) -> Any:
        if rest.get("password") or rest.get("stream"):
            return read(console, prompt, markup=markup, emoji=emoji, **rest)
        return input(console.render_str(prompt, markup=markup, emoji=emoji) if isinstance(prompt, str) else prompt)


AFTER_IMPORT: dict[str, Patch] = {
    "aiohttp": sockets.patch_aiohttp,
    "anyio._backends._asyncio": loop.patch_anyio,
    "httpx": httpx.patch,
    "httpx2": httpx.patch,
    "langgraph.checkpoint.serde.jsonplus": _langgraph_checkpoints,
    "mcp.server.request_state": _mcp_request_state,
    "rich.console": _rich_prompts,
    "urllib3.connection": sockets.patch_connections,
    "urllib3.contrib.emscripten": _urllib3_for_browsers,
}
