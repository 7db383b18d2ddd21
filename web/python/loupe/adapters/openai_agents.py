"""The OpenAI Agents SDK."""

import asyncio
import copy
import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from loupe.runner import execution, frameworks
from loupe.runner.frameworks import Asker, Framework, Result, Tool
from loupe.runner.link import Json
from loupe.runner.patches import Patch, around

# Of the run call under way: its options, and the agent whose turn it is.
_run: ContextVar[Json | None] = ContextVar("run", default=None)


class OpenAIAgents(Framework):
    id = distribution = "openai-agents"

    def patches(self) -> dict[str, Patch]:
        return {"agents": _patch}

    def tools_in(self, value: Any) -> list[Tool]:
        if not frameworks.is_a(value, "agents", "FunctionTool"):
            return []
        from agents import RunContextWrapper
        from agents.models.chatcmpl_converter import Converter

        tool = _tool_of(value, None, RunContextWrapper(None))
        if _is_guarded(value) or value.is_enabled is not True:
            message = f"The guards of {tool.name} apply only in an Agent of the SDK, so give it to one."
            execution.report("error", message, frameworks.line_of(tool.written))
        tool.definition = Converter.tool_to_openai(value)["function"]
        return [tool]

    def adopt(self, function: Callable[..., Any]) -> Json:
        from agents import function_tool

        return self.tools_in(function_tool(function))[0].definition or {}

    def asker(self) -> Asker | None:
        return (_run.get() or {}).get("asker")


def _is_guarded(tool: Any) -> bool:
    return bool(tool.tool_input_guardrails or tool.tool_output_guardrails or tool.allowed_callers or tool.defer_loading)


def _tool_of(tool: Any, agent: Any, context: Any) -> Tool:
    from agents.items import ItemHelpers
    from agents.tool import invoke_function_tool
    from agents.tool_context import ToolContext
    from openai.types.responses import ResponseFunctionToolCall

    async def invoke(call_id: str, arguments: str) -> Result:
        call = ResponseFunctionToolCall(type="function_call", call_id=call_id, name=tool.name, arguments=arguments)
        told = ToolContext.from_agent_context(context, call_id, call, agent)
        raising = copy.copy(tool)
        raising._use_default_failure_error_function = False  # which would hide the cause
        output = await invoke_function_tool(function_tool=raising, context=told, arguments=arguments)
        return Result(str(ItemHelpers._convert_tool_output(output)), output)

    return Tool(tool.name, invoke, getattr(tool, "__wrapped__", None), needs_approval=bool(tool.needs_approval))


def _taking_settled(tool: Any) -> Any:
    async def invoke(context: Any, arguments: str) -> Any:
        if result := frameworks.settled(context.tool_call_id):
            return result.text if result.value is None else result.value
        raise RuntimeError(f"Loupe's loop has not made this call of {tool.name}")

    taking = copy.copy(tool)
    taking.on_invoke_tool, taking.needs_approval = invoke, False
    return taking


def _begin(agent: Any, given: Any, options: Json) -> Any:
    """Returns the run's input."""
    _run.set(dict(options))
    if execution.current().stops:
        agent.input_guardrails = []  # or an agent of theirs would be the one that is declared
    return frameworks.begin_run("the OpenAI Agents SDK", agent) or given


def _patch(agents: Any) -> None:
    if not hasattr(agents, "AgentsException"):  # it is a module of the user's own
        return
    agents.set_trace_processors([])  # which would send each run to OpenAI
    # The settings that the SDK adds for those models suit no other.
    agents.models.default_models._GPT_5_OR_NEWER_MODEL_PATTERN = re.compile("(?!)")

    @around(agents.Agent, "__post_init__")
    def _(check: Any, agent: Any) -> None:
        check(agent)
        frameworks.note_agent(lambda: agents.Runner.run_sync(agent, ""))

    @around(agents.InputGuardrail, "__init__")
    def _(init: Any, guardrail: Any, *args: Any, **options: Any) -> None:
        init(guardrail, *args, **options)
        guardrail.run_in_parallel = False  # or the engine might call a tool before it trips

    @around(agents.MultiProvider, "get_model")
    def _(_get: Any, provider: Any, name: str | None) -> Any:
        return provider.openai_provider.get_model(name)

    @around(agents.run.AgentRunner, "run")
    async def _(run: Any, runner: Any, agent: Any, given: Any, **options: Any) -> Any:
        outer = _run.get()
        try:
            return await run(runner, agent, _begin(agent, given, options), **options)
        finally:
            _run.set(outer)

    @around(agents.run.AgentRunner, "run_streamed")
    def _(run: Any, runner: Any, agent: Any, given: Any, **options: Any) -> Any:
        outer = _run.get()
        try:
            return run(runner, agent, _begin(agent, given, options), **options)
        finally:
            _run.set(outer)

    @around(agents.run.AgentRunner, "run_sync")
    def _(_run_sync: Any, runner: Any, *args: Any, **options: Any) -> Any:
        return asyncio.run(runner.run(*args, **options))  # the sandbox's event loop is always running

    @around(agents.Agent, "get_all_tools")
    async def _(get: Any, agent: Any, context: Any) -> list[Any]:
        tools, run = await get(agent, context), _run.get()
        if run is None or not frameworks.is_outside_tools():
            return list(tools)
        is_watched = agent.hooks or run.get("hooks") or getattr(run.get("run_config"), "tool_execution", None)
        script_approves = execution.current().mentions(r"\binterruptions\b")
        functions = [] if is_watched else [tool for tool in tools if isinstance(tool, agents.FunctionTool)]
        asks = (tool for tool in functions if script_approves and (tool.needs_approval or tool._is_agent_tool))
        held = {tool.name for tool in (*asks, *filter(_is_guarded, functions))}
        free = {tool.name: tool for tool in functions if tool.name not in held}
        run["asker"] = Asker(agent, [_tool_of(tool, agent, context) for tool in free.values()])
        return [_taking_settled(tool) if free.get(tool.name) is tool else tool for tool in tools]
