"""What one execution of the script has made so far."""

import ast
import asyncio
import functools
import re
import types
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from loupe.runner import errors, source
from loupe.runner.context import RunContext
from loupe.runner.link import Json


class Stopped(BaseException):
    """Ends a script that is only being declared."""


class Owner(Protocol):
    """The agent that a function works for, as its framework presents it."""

    @property
    def agent(self) -> Any: ...

    @property
    def team(self) -> Any: ...

    def tool_named(self, name: str) -> Any:
        """What a hook gets as fc.function."""

    def complete(self, context: RunContext) -> None:
        """Adds what only the script knows."""

    def product(self, made: Any, factory: Callable[..., Any]) -> Any:
        """What a factory returned, as the engine takes it: the paths of knowledge, or a declaration of tools."""


@dataclass(frozen=True)
class Handle:
    """A function that the engine can invoke."""

    function: Callable[..., Any]
    owner: Owner
    # These are set for a real framework's tool, whose function takes a call's id and its arguments as JSON.
    tool: str = ""
    written: Any = None


@dataclass
class Execution:
    model_id: str = ""
    # Whether the script ends at its first run call.
    stops: bool = False
    # The names that the engine's resolver knows.
    built_in: list[str] = field(default_factory=list)
    # The project's.
    prompt: str = ""
    output_types: list[str] = field(default_factory=list)
    code: str = ""
    module: types.ModuleType = field(default_factory=lambda: types.ModuleType("__main__"))
    tree: ast.Module = field(default_factory=lambda: ast.Module([], []))
    definitions: dict[int, source.Definition] = field(default_factory=dict)
    diagnostics: list[Json] = field(default_factory=list)

    # Describes a run of the agent that was made last, as a protocol.RunCall, or else makes that run.
    last_agent: Callable[[], Json | None] | None = None
    # The agent of the first run call.
    main: Owner | None = None
    # The title of the real framework whose agent that is, and the line of the latest run call of one.
    framework: str = ""
    line: int = 0
    # The run call at which the script was stopped.
    declared: Json | None = None
    # Whether it was given made-up input or refused something, so that a later failure may not be its own.
    misled: bool = False
    runs: list[asyncio.Future[Any]] = field(default_factory=list)

    handles: dict[str, Handle] = field(default_factory=dict)
    # Tables, by name, that a framework keeps for as long as the script lasts.
    tables: defaultdict[str, Json] = field(default_factory=lambda: defaultdict(dict))

    def index(self, tree: ast.Module, code: str) -> None:
        self.tree, self.code = tree, code
        nodes = (node for node in ast.walk(tree) if isinstance(node, source.Definition))
        self.definitions = {source.first_line(node): node for node in nodes}

    @functools.cached_property
    def names(self) -> source.Names:
        return source.Names(self.tree)

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.code))

    def faults(self) -> list[Json]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic["severity"] == "error"]

    def refuse_if_faulty(self) -> None:
        """For work that sends the engine no diagnostics."""
        for fault in self.faults():
            raise ValueError(fault["message"])

    def name_handle(self, handle: Handle) -> str:
        """The names depend only on the order of declaration, so they hold in a restarted runner."""
        name = base = handle.tool or getattr(handle.function, "__name__", type(handle.function).__name__)
        count = 1
        while self.handles.setdefault(name, handle) != handle:
            count += 1
            name = f"{base}#{count}"
        return name

    def find_handle(self, name: str) -> Handle:
        if name in self.handles:
            return self.handles[name]
        if self.main and callable(function := vars(self.module).get(name)):  # a hook that the project names
            return Handle(function, self.main)
        raise LookupError(f"the source has no function {name}, or made it after its first run call and was restarted")


_current = Execution()


def current() -> Execution:
    return _current


def begin(model_id: str, stops: bool, built_in: list[str], prompt: str) -> Execution:
    global _current
    _current = Execution(model_id, stops, built_in, prompt)
    return _current


def report(severity: str, message: str, line: int | None = None, column: int = 0, fix: Json | None = None) -> None:
    """Adds a diagnostic, by default at the line of the source that is running."""
    line = errors.calling_line() if line is None else line
    diagnostic = {"severity": severity, "message": message, "line": line, "column": column, "fix": fix}
    if diagnostic not in _current.diagnostics:
        _current.diagnostics.append(diagnostic)


def unsupported(owner: str, options: Json, line: int | None = None) -> None:
    """Names each option that was given a value and will have no effect."""
    for name, value in options.items():
        if value is not None:
            report("warning", f"Loupe does not support the option {name} of {owner}, so it has no effect.", line)
