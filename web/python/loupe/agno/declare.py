"""Describes an agent as a protocol.Declaration."""

import datetime
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from loupe.agno import builtin, knowledge, recorder, structured
from loupe.agno.builtin import BuiltIn
from loupe.agno.settings import Settings
from loupe.agno.tools import HOOK_OPTIONS, PLAIN_OPTIONS, TOOLKIT_OPTIONS, Function, Toolkit, options_of
from loupe.runner import adapter, answers, execution, frameworks
from loupe.runner.context import RunContext
from loupe.runner.execution import Handle
from loupe.runner.link import Json
from loupe.runner.signature import signature_of
from loupe.runner.typesystem.plain import to_plain

# Options that have the same name and meaning in the project file.
_SETTINGS = (
    "name",
    "role",
    "description",
    "markdown",
    "include_tools",
    "exclude_tools",
    "tool_choice",
    "tool_call_limit",
    "max_turns",
    "tool_timeout_seconds",
    "cache_callables",
    "add_history_to_context",
    "num_history_runs",
    "read_chat_history",
    "metadata",
    "debug_mode",
)
_PAUSES = ("requires_confirmation", "requires_user_input", "user_input_fields", "external_execution")
# The engine applies the limit after the filters. Far past it, reading every signature first would only be slow.
_MOST_TOOLS = 4 * 512


class Declarer:
    """Declares one agent. `team` is the one that it works in, and `overrides` are a run call's options."""

    def __init__(self, agent: Settings, team: Settings | None = None, overrides: Json | None = None) -> None:
        self._agent, self._overrides = agent, overrides or {}
        self._team = agent if agent.members else team
        self.owner = Owner(agent, self._team)
        self._sites: list[Json] = []

    def declaration(self, run: RunContext) -> Json:
        agent = self._agent
        agent.check_attributes()
        settings = options_of(agent, _SETTINGS) | options_of(agent.model, ("temperature", "max_tokens", "extra_body"))
        settings |= {name: value for name, value in self._overrides.items() if name in _SETTINGS}
        if isinstance(agent.tool_choice, dict):  # in the form of either of OpenAI's APIs
            settings["tool_choice"] = agent.tool_choice.get("name", agent.tool_choice)
        dependencies = self._dependencies(run)
        settings |= {"instructions": self._instructions(run, dependencies), "dependencies": dependencies or None}
        settings["output_schema"], own_types = structured.declare(self._option("output_schema"))
        settings["tool_hooks"] = [self._handle(hook) for hook in agent.tool_hooks or []]
        for key in ("callable_tools_cache_key", "callable_knowledge_cache_key"):
            if function := getattr(agent, key):
                settings[key] = self._handle(function)
        if callable(agent.knowledge):
            settings["knowledge_factory"] = self._handle(agent.knowledge)
        else:
            settings["knowledge"] = knowledge.paths_of(agent.knowledge)
        if isinstance(agent.tools, str | Function | Toolkit | BuiltIn):
            raise TypeError("tools must be a list or a factory, so put this one in brackets")
        if callable(agent.tools):
            settings["tools_factory"] = self._handle(agent.tools)
        return {
            **self.tools([] if callable(agent.tools) else agent.tools or []),
            "agent": to_plain(settings, what="the agent's options"),
            "types": answers.types_of(self.owner, own_types),
            "members": [Declarer(member, agent).declaration(run) for member in agent.members],
        }

    def _option(self, name: str) -> Any:
        return self._overrides.get(name, getattr(self._agent, name))

    def _handle(self, function: Callable[..., Any]) -> str:
        if not callable(function):
            raise TypeError(f"a hook, a factory or a cache key must be a function, not {function!r:.80}")
        return execution.current().name_handle(Handle(function, self.owner))

    def _evaluate(self, value: Any, run: RunContext) -> Any:
        """Calls an option that was given as a function."""
        if not inspect.isroutine(value):
            return value
        offered = {"agent": self._agent, "team": self._team, "run_context": run, "session_state": run.session_state}
        return value(**{name: offered[name] for name in inspect.signature(value).parameters if name in offered})

    def _dependencies(self, run: RunContext) -> Json:
        """Returns those that JSON can carry. Tools get the objects themselves."""
        given = (self._agent.dependencies or {}) | self._overrides.get("dependencies", {})
        self._agent.live_dependencies = {name: self._evaluate(value, run) for name, value in given.items()}
        return {name: to_plain(value, otherwise=str) for name, value in self._agent.live_dependencies.items()}

    def _instructions(self, run: RunContext, dependencies: Json) -> list[str]:
        agent = self._agent
        given = self._evaluate(agent.instructions, run) or []
        lines = [self._evaluate(agent.system_message, run), agent.backstory]
        lines += [given] if isinstance(given, str) else given
        lines += [
            agent.goal and f"Your goal: {agent.goal}",
            agent.expected_output and f"Expected output: {agent.expected_output}",
            agent.additional_context,
            agent.add_name_to_context and f"Your name is {agent.name}.",
            agent.add_datetime_to_context and f"The time is {datetime.datetime.now().astimezone():%Y-%m-%d %H:%M %z}.",
        ]
        # The engine fills in each {key}, so that the state is that of the turn.
        for option, title, keys in (
            ("add_session_state_to_context", "Session state", run.session_state),
            ("add_dependencies_to_context", "Context", dependencies),
        ):
            if self._option(option) and keys:
                lines.append(f"{title}: " + "; ".join(f"{key} = {{{key}}}" for key in keys))
        return [str(line) for line in lines if line]

    def tools(self, entries: Iterable[Any]) -> Json:
        entries = list(entries)
        if len(entries) > _MOST_TOOLS:
            raise ValueError(f"there are {len(entries)} tools, and an agent's limit is 512")
        tools: list[Json] = []
        toolkits: dict[str, Json] = {}
        for entry in entries:
            if isinstance(entry, str):
                entry = builtin.registered().get(entry) or BuiltIn(entry)
            if isinstance(entry, type) and issubclass(entry, BuiltIn | Toolkit):
                entry = entry()
            if isinstance(entry, BuiltIn):
                tools.append({"reference": entry.reference()})
            elif isinstance(entry, Toolkit):
                if not hasattr(entry, "functions"):
                    raise TypeError(f"{type(entry).__name__}.__init__ must call super().__init__")
                entry.check_attributes()
                name = entry.name if entry.name not in toolkits else f"{entry.name} {len(toolkits) + 1}"
                toolkits[name] = {"name": name, "options": to_plain(options_of(entry, TOOLKIT_OPTIONS))}
                tools += [{**self._tool(function), "toolkit": name} for function in entry.functions.values()]
            elif isinstance(entry, Function):
                tools.append(self._tool(entry))
            elif tool := adapter.tool_of(entry):
                tools.append(self._tool(Function(tool.function, name=tool.name, **tool.options)))
            elif foreign := [entry] if isinstance(entry, frameworks.Tool) else frameworks.tools_in(entry):
                tools += [one.declare() for one in foreign]
            elif callable(entry) and not isinstance(entry, type):
                tools.append(self._tool(Function(entry)))
            else:
                message = f"{entry!r:.80} is not a function, a toolkit or a tool's name, so it is skipped."
                execution.report("warning", message, self._agent.line)
        return {"tools": tools, "toolkits": list(toolkits.values()), "sites": self._sites}

    def _tool(self, function: Function) -> Json:
        if function.entrypoint is None:
            raise TypeError(f"the tool {function.name} has no entrypoint")
        function.check_attributes()
        self._agent.declared_functions[function.name] = function
        options = options_of(function, PLAIN_OPTIONS)
        if function.approval_type and not any(options.get(pause) for pause in _PAUSES):
            options["requires_confirmation"] = True
        if not function.add_instructions:
            options.pop("instructions", None)
        options |= {HOOK_OPTIONS[name]: self._handle(hook) for name, hook in options_of(function, HOOK_OPTIONS).items()}
        if function.tool_hooks:
            options["tool_hooks"] = [self._handle(hook) for hook in function.tool_hooks]
        described, sites = signature_of(function.entrypoint, function.name)
        self._sites += sites
        return {
            **described,
            "function": self._handle(function.entrypoint),
            "options": to_plain(options, what=f"the options of {function.name}"),
        }


@dataclass(frozen=True)
class Owner:
    """An execution.Owner."""

    agent: Settings
    team: Settings | None

    def tool_named(self, name: str) -> Function:
        return self.agent.declared_functions.get(name) or Function(name=name)

    def complete(self, context: RunContext) -> None:
        context.messages = recorder.messages_of(context.run_id)
        for settings in filter(None, (self.team, self.agent)):
            context.dependencies |= settings.live_dependencies

    def product(self, made: Any, factory: Callable[..., Any]) -> Any:
        product: Any
        if factory == self.agent.knowledge or isinstance(made, knowledge.Knowledge):
            product = knowledge.paths_of(made)
        else:
            entries = made if isinstance(made, list | tuple) else [made] if made else []
            product = Declarer(self.agent, self.team).tools(entries)
        execution.current().refuse_if_faulty()
        return product
