"""Agno and Kern, on Loupe's own modules of those names. Their Agent also serves a script that has none."""

import importlib
import inspect
import os
from collections.abc import Callable
from typing import Any

from loupe.agno import agent, approvals, builtin, exceptions, knowledge, logs, models, outputs, runs, sessions, tools
from loupe.runner import context, imports, media
from loupe.runner.adapter import Tool
from loupe.runner.frameworks import Framework
from loupe.runner.imports import Exports
from loupe.runner.link import Json

_CORE = (agent, context, exceptions, knowledge, logs, media, outputs, tools)


class Agno(Framework):
    id = distribution = "agno"

    def modules(self) -> dict[str, Exports]:
        below = {
            r"\.models(\.\w+)*": Exports(_CORE, models.named),
            r"\.db(\.\w+)*": Exports(other=sessions.database_named),
            r"\.tools(\.\w+)*": Exports((*_CORE, builtin), builtin.named),
            r"\.approval(\.\w+)?": Exports((approvals,)),
            r"\.utils": Exports(submodules=("log", "pprint")),
            r"(\.(agent|team|run|knowledge)(\.\w+)?|\.(media|exceptions|utils\.log|utils\.pprint))?": Exports(_CORE),
        }
        return {f"(agno|kern){pattern}": exports for pattern, exports in below.items()}

    def tool_of(self, value: object) -> Tool | None:
        if isinstance(value, tools.Function):
            return Tool(value, value.name)
        if inspect.isfunction(value) and any(isinstance(layer, tools.Function) for layer in tools.layers(value)):
            return Tool(value, value.__name__)
        return None

    def adopt(self, function: Callable[..., Any]) -> Json:
        """This alone uses the real Agno."""
        os.environ["AGNO_TELEMETRY"] = "false"
        with imports.real("agno"):
            return dict(importlib.import_module("agno.tools.function").Function.from_callable(function).to_dict())

    def content_of(self, result: object) -> object:
        return result.content if isinstance(result, tools.ToolResult | outputs.RunOutput) else result

    def pieces_of(self, item: object) -> list[object] | None:
        if not isinstance(item, outputs.RunOutputEvent):
            return None
        if isinstance(item, outputs.CustomEvent):
            runs.announce(item)
        return [item.content] if item.event.endswith("RunContent") else []

    def run_call(self, tools: list[object]) -> Json:
        return runs.prepare(agent.Agent(tools=tools), None, {})
