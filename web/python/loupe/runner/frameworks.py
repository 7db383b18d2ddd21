"""Real frameworks, whose own code makes a tool, defines it, and calls it when the engine says so.

Such a framework's run goes on as ever, but each request to its model is a turn of the engine's loop. The engine makes
the calls of a reply before the framework sees it, and the framework then takes their results from `settled`. A tool
that has a guard of the framework's is not offered to the engine, so the framework calls it, past that guard.
"""

import functools
import inspect
import types
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from loupe.runner import adapter, answers, errors, execution, host, runs, task
from loupe.runner.link import Json
from loupe.runner.sites import Layout


@dataclass
class Result:
    """How a call ended: what the model is told, and what the framework made that of, if it is still at hand."""

    text: str
    value: Any = None
    failed: bool = False


@dataclass
class Tool:
    name: str
    # Takes the call's id, and its arguments as JSON.
    call: Callable[[str, str], Result | Awaitable[Result]]
    # The user's own function, if there is one.
    written: Any = None
    # What the framework would send, as a schema.Function. A request brings its own.
    definition: Json | None = None
    needs_approval: bool = False

    def declare(self) -> Json:
        """Returns a protocol.DeclaredTool."""
        handle = execution.Handle(functools.partial(_call, self), Owner(None), self.name, self.written)
        return {
            "function": execution.current().name_handle(handle),
            "signature": {"name": self.name, "line": line_of(self.written)},
            "definition": self.definition,
            "options": {"requires_confirmation": self.needs_approval},
        }


@dataclass
class Asker:
    """An agent that is making a request, with the tools that the engine may call for it."""

    agent: object
    tools: list[Tool] = field(default_factory=list)


@dataclass(frozen=True)
class Owner:
    """An execution.Owner, for the hooks that a project names."""

    agent: Any
    team: None = None

    def tool_named(self, name: str) -> Any:
        return types.SimpleNamespace(name=name)

    def complete(self, context: object) -> None:
        """Only the framework knows more."""

    def product(self, made: Any, factory: Callable[..., Any]) -> Any:
        raise TypeError("a factory works only for an agent of Loupe's own")


class Framework(adapter.Adapter):
    # As the engine knows it, and as the package index does.
    id = ""
    distribution = ""

    def tools_in(self, value: Any) -> list[Tool]:
        """Recognises a tool or a server outside the framework's own run."""
        return []

    def adopt(self, function: Callable[..., Any]) -> Json:
        """The definition that the framework makes of a plain function."""
        raise NotImplementedError

    def asker(self) -> Asker | None:
        """Recognises the agent whose request is being sent."""
        return None


def installed() -> list[Framework]:
    return [framework for framework in adapter.installed if isinstance(framework, Framework)]


def tools_in(value: object) -> list[Tool]:
    return [tool for framework in installed() for tool in framework.tools_in(value)]


def is_a(value: object, package: str, name: str) -> bool:
    """As isinstance, without importing the package."""
    return any(base.__name__ == name and base.__module__.startswith(f"{package}.") for base in type(value).__mro__)


def is_outside_tools() -> bool:
    """Inside a tool the engine makes no calls for a framework: that tool is the call under way."""
    return bool(task.current().is_script)


def line_of(written: Any) -> int:
    return Layout(inspect.unwrap(written)).line if written else 0


def note_agent(run: Callable[[], object]) -> None:
    """Takes what runs a new agent with an empty prompt, for a script that ends without having run one."""
    script = execution.current()

    def start() -> None:
        if script.stops or not script.faults():
            run()

    script.last_agent = start


def begin_run(title: str, agent: object) -> str | None:
    """Returns the project's prompt if that is to replace the run call's, before any guard reads it."""
    script = execution.current()
    if not is_outside_tools():
        return None
    script.line = errors.calling_line() or script.line
    if script.main:
        return None
    script.main, script.framework = Owner(agent), title
    execution.report("hint", f"Loupe's loop runs this agent, and {title} makes, checks and calls its tools.", 0)
    if not host.current.can_wait():
        execution.report("error", f"This browser lacks JSPI, without which an agent of {title} cannot run.", 0)
    return script.prompt if script.prompt.strip() else None


def run_call(asker: Asker | None, declaration: Json) -> Json:
    """Describes a run as a protocol.RunCall."""
    script = execution.current()
    script.main = script.main or Owner(None)
    tools = [tool.declare() for tool in asker.tools] if asker else []
    named = answers.types_of(Owner(None))
    return {
        "declaration": {**declaration, "tools": tools, "types": named, "diagnostics": script.diagnostics},
        "main": is_outside_tools() and script.main.agent is (asker and asker.agent),
        "framework": "" if script.stops else script.framework,
    }


def ask(route: str, body: str, joined: bool) -> Awaitable[Json]:
    """Sends a client's request, for a protocol.Answer. The caller must either join it or wait for it."""
    script = execution.current()
    askers = (framework.asker() for framework in installed() if is_outside_tools())
    request = {"route": route, "body": body, "line": errors.calling_line() or script.line}
    call = {**run_call(next(filter(None, askers), None), {}), "request": request}
    runs.stop_if_declaring(call)

    async def exchange() -> Json:
        answer = await runs.make(call, lambda *_: None, "ask")
        for call_id, told in answer["settled"].items():
            made = script.tables["made"].pop(call_id, None)
            # A hook, a fork or a replay may have changed the result, or left only its text.
            is_same = made and made.failed == told["failed"] and told["text"].endswith(made.text)
            script.tables["settled"][call_id] = made if is_same else Result(told["text"], None, told["failed"])
        return answer

    return runs.start(exchange(), joined)


def settled(call_id: str | None, keep: bool = False) -> Result | None:
    """The result of a call that the engine has made, which the framework must take and not make again."""
    results = execution.current().tables["settled"] if is_outside_tools() else {}
    result: Result | None = results.get(call_id or "") if keep else results.pop(call_id or "", None)
    return result


def _call(tool: Tool, call_id: str, arguments: str) -> Any:
    def finish(result: Result) -> str:
        execution.current().tables["made"][call_id] = result
        if result.failed:
            raise errors.CallFailed(result.text)
        return result.text

    async def finish_later(coming: Awaitable[Result]) -> str:
        return finish(await coming)

    result = tool.call(call_id, arguments)
    return finish(result) if isinstance(result, Result) else finish_later(result)
