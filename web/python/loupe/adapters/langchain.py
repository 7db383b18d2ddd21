"""LangChain, and LangGraph's prebuilt agent. A graph that is built by hand drives itself."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from loupe.runner import execution, frameworks
from loupe.runner.frameworks import Asker, Framework, Result, Tool
from loupe.runner.link import Json
from loupe.runner.patches import Patch, around

_KEY = "__loupe_agent"
_CLIENTS = ("langchain_openai.", "langchain_anthropic.")
# A middleware's methods that come between a reply and its tools.
_BETWEEN = ("after_model", "wrap_model_call", "wrap_tool_call")


@dataclass(eq=False)
class _Agent:
    """What an agent's graph carries in its configuration."""

    # The ToolNode, unless something of the graph's may hold a call back.
    node: Any
    to_approve: set[str]


class LangChain(Framework):
    id, distribution = "langchain", "langchain-core"

    def patches(self) -> dict[str, Patch]:
        return {
            "langchain.chat_models.base": _use_any_provider,
            "langchain_openai.chat_models._client_utils": _make_no_connection,
            "langchain_anthropic._client_utils": _make_no_connection,
            "langchain.agents.factory": _patch_factory,
            "langchain.agents.middleware.human_in_the_loop": _ask_once,
            "langgraph.prebuilt.chat_agent_executor": lambda module: around(module, "create_react_agent")(_create),
            "langgraph.prebuilt.tool_node": _take_settled,
            "langgraph.pregel.main": lambda module: [around(module.Pregel, m)(_stream) for m in ("stream", "astream")],
        }

    def tools_in(self, value: Any) -> list[Tool]:
        if not frameworks.is_a(value, "langchain_core", "BaseTool"):
            return []
        from langchain_core.utils.function_calling import convert_to_openai_function

        return [_tool_of(value, value, lambda call: (call,), convert_to_openai_function(value))]

    def adopt(self, function: Callable[..., Any]) -> Json:
        from langchain_core.tools import tool

        return self.tools_in(tool(function))[0].definition or {}

    def asker(self) -> Asker | None:
        configs = sys.modules.get("langchain_core.runnables.config")
        config = (configs and configs.var_child_runnable_config.get()) or {}
        agent = config.get("configurable", {}).get(_KEY)
        if agent is None or config["metadata"]["langgraph_node"] not in ("model", "agent"):
            return None
        if agent.node is None:
            return Asker(agent)
        from langchain_core.messages import AIMessage

        state = agent.node._extract_state([{"type": "tool_call"}], config)

        def given(call: Json) -> tuple[Json, Json]:
            asked = {**state, "messages": [*state["messages"], AIMessage("", tool_calls=[call])]}
            return {"__type": "tool_call_with_context", "tool_call": call, "state": asked}, config

        tools = [_tool_of(tool, agent.node, given) for tool in agent.node.tools_by_name.values()]
        for tool in tools:
            tool.needs_approval = tool.name in agent.to_approve
        return Asker(agent, tools)


def _tool_of(tool: Any, runnable: Any, given: Callable[[Json], Any], definition: Json | None = None) -> Tool:
    """`given` makes the runnable's arguments of a call."""
    function, coroutine = getattr(tool, "func", tool._run), getattr(tool, "coroutine", None)

    async def later(call: Json) -> Result:
        return _result_of(await runnable.ainvoke(*given(call)))

    def invoke(call_id: str, arguments: str) -> Any:
        call = {"type": "tool_call", "id": call_id, "name": tool.name, "args": json.loads(arguments)}
        return _result_of(runnable.invoke(*given(call))) if function else later(call)

    return Tool(tool.name, invoke, function or coroutine, definition)


def _result_of(output: Any) -> Result:
    """Takes a ToolMessage, or what a ToolNode returns: updates of the state, some of them as Commands."""
    updates = output if isinstance(output, list) else [output]
    made = [part for update in updates for part in (update["messages"] if isinstance(update, dict) else [update])]
    changes = [part.update for part in made if isinstance(getattr(part, "update", None), dict)]
    messages = [*made, *(message for change in changes for message in change.get("messages", []))]
    told = next((message for message in reversed(messages) if hasattr(message, "tool_call_id")), None)
    content = told.content if told else ""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return Result(text, made, bool(told and told.status == "error"))


def _patch_factory(module: Any) -> None:
    around(module, "create_agent")(_create)

    @around(module, "_supports_provider_strategy")
    def _(supports: Any, model: Any, **options: Any) -> Any:
        """The project's model answers any client, and the engine asks it for a schema in its own form."""
        return type(model).__module__.startswith(_CLIENTS) or supports(model, **options)


def _create(create: Any, *args: Any, **options: Any) -> Any:
    from langgraph.prebuilt import ToolNode

    graph, script = create(*args, **options), execution.current()
    node: Any = getattr(graph.nodes.get("tools"), "bound", None)
    to_approve: set[str] = set()
    is_guarded = (
        type(node) is not ToolNode
        or options.get("post_model_hook")
        or ((node._wrap_tool_call or node._awrap_tool_call) and not options.get("middleware"))
        or (graph.interrupt_before_nodes or graph.interrupt_after_nodes)
        or not issubclass(graph.builder.state_schema, dict)
        or script.mentions(r"\binterrupt(_before|_after)?\b")
    )
    for middleware in options.get("middleware", ()):
        own = {name for base in type(middleware).__mro__ if base.__name__ != "AgentMiddleware" for name in vars(base)}
        if type(middleware).__name__ == "HumanInTheLoopMiddleware" and not script.mentions(r"\bresume\b"):
            to_approve |= middleware.interrupt_on.keys()  # the script would never decide, so the page does
        elif any(name in own or f"a{name}" in own for name in _BETWEEN):
            is_guarded = True
    graph = graph.with_config(configurable={_KEY: _Agent(None if is_guarded else node, to_approve)})
    frameworks.note_agent(lambda: graph.invoke({"messages": [("user", "")]}, {"configurable": {"thread_id": "1"}}))
    return graph


def _stream(stream: Any, graph: Any, input: Any, *args: Any, **options: Any) -> Any:
    from langchain_core.messages import HumanMessage, convert_to_messages

    agent = (graph.config or {}).get("configurable", {}).get(_KEY)
    if agent and (prompt := frameworks.begin_run("LangChain", agent)) and isinstance(input, dict):
        given = input.get("messages", [])
        earlier = convert_to_messages(given if isinstance(given, list) else [given])
        kept = earlier[:-1] if earlier and isinstance(earlier[-1], HumanMessage) else earlier
        input = {**input, "messages": [*kept, HumanMessage(prompt)]}
    return stream(graph, input, *args, **options)


def _take_settled(module: Any) -> None:
    def taken(call: Json) -> Any:
        if (result := frameworks.settled(call["id"])) is None:
            return None
        status = "error" if result.failed else "success"
        return result.value or module.ToolMessage(
            result.text, name=call["name"], tool_call_id=call["id"], status=status
        )

    @around(module.ToolNode, "_run_one")
    def _(run: Any, node: Any, call: Json, *rest: Any) -> Any:
        return taken(call) or run(node, call, *rest)

    @around(module.ToolNode, "_arun_one")
    async def _(run: Any, node: Any, call: Json, *rest: Any) -> Any:
        return taken(call) or await run(node, call, *rest)


def _ask_once(module: Any) -> None:
    @around(module.HumanInTheLoopMiddleware, "after_model")
    def _(review: Any, middleware: Any, state: Json, runtime: Any) -> Any:
        calls = getattr(state["messages"][-1], "tool_calls", [])
        guarded = [call for call in calls if call["name"] in middleware.interrupt_on]
        is_decided = guarded and all(frameworks.settled(call["id"], keep=True) for call in guarded)
        return None if is_decided else review(middleware, state, runtime)


def _make_no_connection(module: Any) -> None:
    """The client gets Loupe's, and one of its own would first read the system's certificates."""
    module._get_default_httpx_client = module._get_default_async_httpx_client = lambda *_, **__: None


def _use_any_provider(module: Any) -> None:
    @around(module, "_init_chat_model_helper")
    def _(create: Any, model: str, model_provider: str | None = None, **options: Any) -> Any:
        return create(model.removeprefix("openai:"), model_provider="openai", **options)
