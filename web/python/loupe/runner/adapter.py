"""What the runner asks of a framework."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from loupe.runner import imports
from loupe.runner.link import Json
from loupe.runner.patches import Patch, on_import
from loupe.runner.typesystem import fields


@dataclass
class Tool:
    """A framework's tool, in Loupe's terms."""

    function: Callable[..., Any]
    name: str
    # Keyed as the arguments of @tool are.
    options: Json = field(default_factory=dict)


class Adapter(fields.TypeLibrary):
    """Each adapter is asked in turn, and the defaults say that a thing is not its framework's.

    One for a real package must not import it, since the user may not have it.
    """

    def modules(self) -> dict[str, imports.Exports]:
        """The modules that Loupe itself provides, by patterns of their names. The first that matches counts."""
        return {}

    def patches(self) -> dict[str, Patch]:
        """What changes the real package's modules, by their names."""
        return {}

    def begin(self, tree: ast.Module) -> None:
        """Is told of each script before it is executed."""

    def tool_of(self, value: object) -> Tool | None:
        """Recognises a tool, among a script's variables or an agent's tools."""
        return None

    def content_of(self, result: object) -> object:
        """Takes a result out of the framework's wrapping."""
        return result

    def pieces_of(self, item: object) -> list[object] | None:
        """What a value that a tool yields adds to its result."""
        return None

    def run_call(self, tools: list[object]) -> Json | None:
        """The protocol.RunCall of an agent with these tools, for a script that has made no agent."""
        return None


installed: list[Adapter] = []


def install(adapters: list[Adapter]) -> None:
    installed.extend(adapters)
    fields.libraries.extend(adapters)
    for adapter in adapters:
        imports.provide(adapter.modules())
        on_import(adapter.patches())


def tool_of(value: object) -> Tool | None:
    return next(filter(None, (adapter.tool_of(value) for adapter in installed)), None)
