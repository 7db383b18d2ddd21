"""Tools that the engine provides, and the registry in which a script puts its own under a name."""

import functools
from collections.abc import Callable
from typing import Any

from loupe.agno.tools import Function
from loupe.runner import execution
from loupe.runner.link import Json
from loupe.runner.typesystem.plain import to_plain

__all__ = ["duckduckgo", "get_registry", "internet_search", "register_tool", "resolve_tool_name"]  # noqa: F822


class BuiltIn:
    """Stands for what the engine's resolver finds under the name, which is the class's unless one is given.

    Its attributes are its options, which the engine checks.
    """

    __slots__ = ("__dict__", "_name")

    def __init__(self, name: str | None = None, /, **options: Any) -> None:
        self._name = name or type(self).__name__
        vars(self).update(options)

    def reference(self) -> Json:
        """Its entry in the project file's agent.tools."""
        return {"toolkit": self._name, "options": to_plain(vars(self), otherwise=str)}


def __getattr__(name: str) -> BuiltIn:
    """Each import gets its own, since a script may set options on it."""
    if name in ("duckduckgo", "internet_search"):
        return BuiltIn(name)
    raise AttributeError(name)


@functools.cache
def named(name: str) -> type[BuiltIn] | None:
    """Any toolkit can be imported. It is the engine that knows which it has, and warns of the others."""
    return type(name, (BuiltIn,), {}) if name[0].isupper() and name.endswith(("Tools", "Tool")) else None


def registered() -> Json:
    return execution.current().tables["tools"]


class Registry:
    def register(self, tool: Callable[..., Any], name: str | None = None) -> Callable[..., Any]:
        function = tool if isinstance(tool, Function) else Function(tool, name=name)
        registered()[name or function.name] = function
        return tool

    def get(self, name: str) -> Any:
        return registered().get(name)

    def list_tools(self) -> list[str]:
        return list(registered())


get_registry = Registry
register_tool = Registry().register


def resolve_tool_name(name: str) -> Any:
    """The script's tool of that name, else the engine's, else None."""
    return Registry().get(name) or (BuiltIn(name) if name in execution.current().built_in else None)
