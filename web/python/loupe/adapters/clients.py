"""The clients of OpenAI and Anthropic, on their own or under a framework. Their requests go to the project's model."""

import ast
import functools
import os
import re
from typing import Any

from loupe.runner import frameworks, host
from loupe.runner.adapter import Adapter
from loupe.runner.link import EngineError, Json
from loupe.runner.patches import Patch, around

_USERS = re.compile(r"openai|anthropic|agents|pydantic_ai|smolagents|langchain\w*|langgraph")
_MAKES_CLIENT = re.compile(r"OpenAI|Anthropic|Provider|[Mm]odel")
_NO_KEY = "the-key-stays-with-loupe"


class Clients(Adapter):
    def patches(self) -> dict[str, Patch]:
        return {"openai._base_client": _reroute, "anthropic._base_client": _reroute}

    def begin(self, tree: ast.Module) -> None:
        """Fills the variables from which a client would take its key."""
        names, is_user = {"OPENAI_API_KEY", "ANTHROPIC_API_KEY"}, False
        for node in ast.walk(tree):
            match node:
                case ast.ImportFrom(module=str(module)) | ast.alias(name=module):
                    is_user |= bool(_USERS.fullmatch(module.partition(".")[0]))
                case ast.Call(func=ast.Name(maker) | ast.Attribute(attr=maker)) if _MAKES_CLIENT.search(maker):
                    names |= set(re.findall(r"environ\['(\w+(?:KEY|TOKEN))'\]", ast.unparse(node)))
        for name in names if is_user else ():
            os.environ.setdefault(name, _NO_KEY)


def _reroute(module: Any) -> None:
    http = getattr(module, "httpx2", None) or module.httpx
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):  # for a script that reaches a client through a module
        os.environ.setdefault(name, _NO_KEY)

    def ask(request: Any, joined: bool) -> Any:
        route = re.search(r"(/chat)?/[^/]*$", request.url.path)
        return frameworks.ask(route[0] if route else "", request.content.decode(errors="replace"), joined)

    def respond(request: Any, answer: Json) -> Any:
        headers = {"content-type": answer["content_type"]}
        return http.Response(200, headers=headers, content=answer["body"].encode(), request=request)

    def refuse(request: Any, error: EngineError) -> Any:
        return http.Response(400, json={"error": {"message": str(error)}}, request=request)

    def send(request: Any, **_: Any) -> Any:
        try:
            return respond(request, host.current.wait(ask(request, joined=False)))
        except EngineError as error:
            return refuse(request, error)

    async def send_async(request: Any, **_: Any) -> Any:
        try:
            return respond(request, await host.current.join(ask(request, joined=True)))
        except EngineError as error:
            return refuse(request, error)

    def connect(kind: Any, sender: Any, init: Any, client: Any, **options: Any) -> None:
        connection = kind(transport=http.MockTransport(sender))
        connection.send = sender  # its own would log that the request went to the address that the script names
        init(client, **options | {"http_client": connection})

    around(module.SyncAPIClient, "__init__")(functools.partial(connect, http.Client, send))
    around(module.AsyncAPIClient, "__init__")(functools.partial(connect, http.AsyncClient, send_async))
