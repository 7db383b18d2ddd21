"""Pydantic AI."""

import dataclasses
import sys
import types
from collections.abc import Callable
from typing import Any

from loupe.runner import execution, frameworks
from loupe.runner.frameworks import Asker, Framework, Result, Tool
from loupe.runner.link import Json
from loupe.runner.patches import Patch, around

# With these, the script has a say between a reply and its tools.
_SCRIPT_DECIDES = r"Deferred|ApprovalRequired|approval_required|\.iter\(|end_strategy"


class PydanticAI(Framework):
    id, distribution = "pydantic-ai", "pydantic-ai-slim"

    def patches(self) -> dict[str, Patch]:
        return {"pydantic_ai": _patch}

    def adopt(self, function: Callable[..., Any]) -> Json:
        import pydantic_ai

        model = _model()
        offered = pydantic_ai.models.ModelRequestParameters(function_tools=[pydantic_ai.Tool(function).tool_def])
        [definition] = model.customize_request_parameters(offered).function_tools
        return dict(model._map_tool_definition(definition, {})["function"])

    def asker(self) -> Asker | None:
        contexts = sys.modules.get("pydantic_ai._run_context")
        if not (context := contexts and contexts.get_current_run_context()):
            return None
        manager = context.tool_manager
        is_guarded = (
            getattr(context.agent, "_loupe_has_capabilities", False)
            or getattr(context.usage_limits, "tool_calls_limit", None) is not None
            or any(one.sequential or one.defer_loading for one in manager.tool_defs)
            or execution.current().mentions(_SCRIPT_DECIDES)
        )
        free = [] if is_guarded else [one.name for one in manager.tool_defs if one.kind in ("function", "unapproved")]
        return Asker(context.agent, [_take_over(manager, name) for name in free])


def _take_over(manager: Any, name: str) -> Tool:
    """For this one step, the page gives any approval."""
    from pydantic_ai import ModelRetry, ToolCallPart, ToolReturn, ToolReturnPart

    tool = manager.tools[name]
    manager.tools[name] = dataclasses.replace(tool, tool_def=dataclasses.replace(tool.tool_def, kind="function"))
    needs_approval = tool.tool_def.kind == "unapproved"

    async def invoke(call_id: str, arguments: str) -> Result:
        call = ToolCallPart(name, arguments, call_id)
        try:
            checked = await manager.validate_tool_call(call, approved=needs_approval, wrap_validation_errors=False)
            if checked.deferral:
                raise checked.deferral
            value = await manager.toolset.call_tool(name, checked.validated_args, checked.ctx, checked.tool)
        except ModelRetry as retry:
            return Result(retry.message, retry, failed=True)
        content = value.return_value if isinstance(value, ToolReturn) else value
        return Result(ToolReturnPart(name, content, call_id).model_response_str(), value)

    made = (getattr(tool.toolset, "tools", None) or {}).get(name)
    return Tool(name, invoke, getattr(made, "function", None), needs_approval=needs_approval)


def _model(replaced: Any = None) -> Any:
    """A model that has a client, and no quirks that the script's name for it would bring."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    settings = getattr(replaced, "settings", None)
    model = OpenAIChatModel("gpt-4o", provider=OpenAIProvider(api_key="none"), settings=settings)
    if hasattr(replaced, "last_model_request_parameters"):  # a TestModel, of which scripts ask what was sent

        @around(model, "prepare_request")
        def _(prepare: Any, *args: Any, **options: Any) -> Any:
            _, replaced.last_model_request_parameters = prepared = prepare(*args, **options)
            return prepared

    return model


def _patch(framework: Any) -> None:
    @around(framework.models, "infer_model")
    def _(_infer: Any, model: Any, *_args: Any, **_options: Any) -> Any:
        return _model() if isinstance(model, str) else model

    @around(framework.models.Model, "_default_structured_output_mode")
    def _(default: Any, model: Any, *args: Any) -> Any:
        """Unless the script has chosen, the engine gets output_type as a schema, which it sends and checks."""
        return "native" if model.profile.get("supports_json_schema_output") else default(model, *args)

    @around(framework.Agent, "__init__")
    def _(init: Any, agent: Any, *args: Any, **options: Any) -> None:
        init(agent, *args, **options)
        agent._loupe_has_capabilities = bool(options.get("capabilities"))
        frameworks.note_agent(lambda: agent.run_sync(""))

    @around(framework.Agent, "_pick_raw_model")
    def _(pick: Any, agent: Any, given: Any) -> Any:
        model = pick(agent, given)
        has_client = isinstance(model, str) or hasattr(getattr(model, "client", None), "_client")
        return model if has_client else _model(model)

    @around(framework.Agent, "iter")
    def _(run: Any, agent: Any, user_prompt: Any = None, **options: Any) -> Any:
        agent._loupe_has_capabilities |= bool(options.get("capabilities"))
        if not agent._has_model(options.get("model")):
            options["model"] = _model()
        return run(agent, frameworks.begin_run("Pydantic AI", agent) or user_prompt, **options)

    @around(framework.tool_manager.ToolManager, "_raw_execute")
    async def _(execute: Any, manager: Any, checked: Any, **options: Any) -> Any:
        if (result := frameworks.settled(checked.call.tool_call_id)) is None:
            return await execute(manager, checked, **options)

        async def call_tool(*_: Any) -> Any:
            if isinstance(result.value, framework.ModelRetry):
                raise result.value
            return result.text if result.value is None else result.value

        answering = dataclasses.replace(manager, toolset=types.SimpleNamespace(call_tool=call_tool))
        return await execute(answering, checked, **options)
