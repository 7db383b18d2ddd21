"""Agno and Kern, on Loupe's own modules of those names. Their Agent also serves a script that has none."""

import inspect

from loupe.agno import agent, approvals, builtin, exceptions, knowledge, logs, models, outputs, runs, sessions, tools
from loupe.runner import context, media
from loupe.runner.adapter import Adapter, Tool
from loupe.runner.imports import Exports
from loupe.runner.link import Json

_CORE = (agent, context, exceptions, knowledge, logs, media, outputs, tools)


class Agno(Adapter):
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
