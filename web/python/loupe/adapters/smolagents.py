"""smolagents. Its agents write calls and results into the text of messages, so one step of theirs is a whole run."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from loupe.runner import execution, frameworks, host, runs
from loupe.runner.frameworks import Asker, Framework, Result, Tool
from loupe.runner.link import Json
from loupe.runner.patches import Patch, around


class Smolagents(Framework):
    id = distribution = "smolagents"

    def patches(self) -> dict[str, Patch]:
        return {"smolagents": _patch}

    def tools_in(self, value: Any) -> list[Tool]:
        return [_tool_of(value, {})] if frameworks.is_a(value, "smolagents", "Tool") else []

    def adopt(self, function: Callable[..., Any]) -> Json:
        from smolagents import tool

        return _tool_of(tool(function), {}).definition or {}


def _tool_of(tool: Any, state: Json) -> Tool:
    """Takes a tool or a managed agent. An argument may name one of the run's additional_args."""
    from smolagents.models import get_tool_json_schema
    from smolagents.tools import validate_tool_arguments

    def invoke(_call_id: str, arguments: str) -> Result:
        given = {key: state.get(it, it) if isinstance(it, str) else it for key, it in json.loads(arguments).items()}
        validate_tool_arguments(tool, given)
        output = tool(**given, sanitize_inputs_outputs=True) if hasattr(tool, "forward") else tool(**given)
        return Result(str(output).strip())

    forward = getattr(tool, "forward", None)
    return Tool(tool.name, invoke, getattr(forward, "__wrapped__", forward), get_tool_json_schema(tool)["function"])


def _step(_own: Any, agent: Any, step: Any) -> Iterator[Any]:
    from smolagents import ActionOutput, TokenUsage, ToolCall

    offered = (agent.tools | agent.managed_agents).values()
    tools = [_tool_of(tool, agent.state) for tool in offered if tool.name != "final_answer"]
    settings = {name: agent.model.kwargs.get(name) for name in ("temperature", "max_tokens")}
    settings |= {"instructions": agent.instructions or [], "max_turns": agent._loupe_max_steps}
    call = frameworks.run_call(Asker(agent, tools), {"agent": settings})
    is_follow_up = any(hasattr(earlier, "step_number") for earlier in agent.memory.steps)
    call |= {"prompt": agent.task, "interactive": True, "previous": agent._loupe_run if is_follow_up else None}
    runs.stop_if_declaring(call)
    events: list[Json] = []
    end = host.current.wait(runs.start(runs.make(call, lambda event, _: events.append(event)), joined=False))["end"]

    own = [event for event in events if event["run_id"] == end["run_id"]]
    step.tool_calls = [ToolCall(e["name"], e["arguments"], e["call_id"]) for e in own if e["type"] == "ToolCallStarted"]
    step.observations = "\n".join(e.get("error") or e["result"] for e in own if e["type"] == "ToolCallCompleted")
    step.model_output, step.token_usage = end["content"], TokenUsage(end["usage"]["input"], end["usage"]["output"])
    agent._loupe_run = end["run_id"]
    yield ActionOutput(agent.tools["final_answer"](end["content"]), is_final_answer=True)


def _patch(framework: Any) -> None:
    around(framework.ToolCallingAgent, "_step_stream")(_step)
    around(framework.CodeAgent, "_step_stream")(_step)

    def stand_by(_init: Any, model: Any, *_args: Any, **options: Any) -> None:
        """The project's model answers, so no client is made and no weights are loaded."""
        settings = {name: options[name] for name in ("temperature", "max_tokens") if name in options}
        framework.Model.__init__(model, model_id=execution.current().model_id, **settings)

    for model in _models(framework.Model):
        around(model, "__init__")(stand_by)

    @around(framework.MultiStepAgent, "__init__")
    def _(init: Any, agent: Any, *args: Any, **options: Any) -> None:
        init(agent, *args, **options)
        agent.planning_interval = None
        execution.unsupported("a smolagents agent", {"planning_interval": options.get("planning_interval")})
        if options.get("step_callbacks"):
            execution.report("error", "Loupe cannot apply step_callbacks, which may guard a run, so nothing runs.")
        if isinstance(agent, framework.CodeAgent):
            execution.report("warning", "In Loupe the model calls a CodeAgent's tools, and writes no code that does.")
        frameworks.note_agent(lambda: agent.run(""))

    @around(framework.MultiStepAgent, "run")
    def _(run: Any, agent: Any, task: str, *args: Any, **options: Any) -> Any:
        agent._loupe_max_steps = options.get("max_steps") or agent.max_steps
        return run(agent, frameworks.begin_run("smolagents", agent) or task, *args, **options)


def _models(base: Any) -> list[Any]:
    return [model for direct in base.__subclasses__() for model in (direct, *_models(direct))]
