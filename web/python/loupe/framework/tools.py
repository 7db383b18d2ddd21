"""@tool, and the toolkits that a script defines."""

import copy
import functools
import types
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from loupe.runner.execution import unsupported
from loupe.runner.link import Json
from loupe.typesystem.parameters import inject_as

__all__ = ["Function", "FunctionCall", "ToolResult", "Toolkit", "tool"]

# Options that go to the engine as they are, and options that are functions, with the engine's names for them.
_FLAGS = (
    "strict",
    "show_result",
    "stop_after_tool_call",
    "requires_confirmation",
    "requires_user_input",
    "external_execution",
    "cache_results",
)
PLAIN_OPTIONS = (*_FLAGS, "description", "instructions", "user_input_fields", "cache_ttl", "cache_dir")
HOOK_OPTIONS = {"pre_hook": "pre_hook", "post_hook": "post_hook", "dynamic_schema_overrides": "dynamic_schema"}
# A toolkit's lists of tool names, with the flag that each sets.
_FLAG_LISTS = {
    "requires_confirmation_tools": "requires_confirmation",
    "external_execution_required_tools": "external_execution",
    "stop_after_tool_call_tools": "stop_after_tool_call",
    "show_result_tools": "show_result",
}
TOOLKIT_OPTIONS = (
    "instructions",
    "add_instructions",
    "include_tools",
    "exclude_tools",
    *_FLAG_LISTS,
    "cache_results",
    "cache_ttl",
    "cache_dir",
)


def options_of(owner: object, names: Iterable[str]) -> Json:
    """The attributes of these names that are set."""
    return {name: value for name in names if (value := getattr(owner, name, None)) is not None}


class Function:
    """A function with its options, each an attribute. It can still be called directly."""

    def __init__(
        self,
        entrypoint: Callable[..., Any] | None = None,
        *,
        name: str | None = None,
        add_instructions: bool = True,
        tool_hooks: list[Callable[..., Any]] | None = None,
        **options: Any,
    ) -> None:
        # @approval may stand below @tool as well as above it.
        self.approval_type: str | None = getattr(entrypoint, "approval_type", None)
        if isinstance(entrypoint, Function):
            entrypoint = entrypoint.entrypoint
        self.entrypoint: Callable[..., Any] | None = entrypoint
        inner = entrypoint.func if isinstance(entrypoint, functools.partial) else entrypoint
        self.name = self.__name__ = name or str(getattr(inner, "__name__", type(inner).__name__))
        self.__doc__ = inner.__doc__
        self.add_instructions, self.tool_hooks = add_instructions, tool_hooks
        for option in (*PLAIN_OPTIONS, *HOOK_OPTIONS):
            setattr(self, option, options.pop(option, False if option in _FLAGS else None))
        unsupported("@tool", options)

    @classmethod
    def from_callable(cls, c: Callable[..., Any], **options: Any) -> "Function":
        return cls(c, **options)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.entrypoint is None:
            raise TypeError(f"{self.name} has no function to call")
        return self.entrypoint(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "Function":
        """Binds a decorated method, which may be a static or a class method."""
        bind = getattr(self.entrypoint, "__get__", None)
        if bind is None or (instance is None and isinstance(self.entrypoint, types.FunctionType)):
            return self
        bound = copy.copy(self)
        bound.entrypoint = bind(instance, owner)
        return bound


def tool(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Makes a tool of a function, with or without options."""
    if function is None:
        return lambda decorated: Function(decorated, **options)
    if not callable(function) and not isinstance(function, classmethod):
        raise TypeError(f"@tool takes its options by name, as in @tool(name={function!r})")
    return Function(function, **options)


@dataclass
class FunctionCall:
    """What a pre_hook or post_hook gets. The first may change arguments, and the second result and error."""

    function: Function
    arguments: Json
    call_id: str | None = None
    result: Any = None
    error: str | None = None

    def get_call_str(self) -> str:
        return f"{self.function.name}({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"


inject_as("fc", FunctionCall)


class ToolResult:
    """A result whose content goes to the model."""

    def __init__(self, content: Any = "", **media: Any) -> None:
        unsupported("ToolResult", media)
        self.content = content


class Toolkit:
    """Functions with options in common, usually the methods of a subclass."""

    def __init__(
        self,
        name: str = "toolkit",
        tools: Iterable[Callable[..., Any]] | None = None,
        async_tools: Iterable[tuple[Callable[..., Any], str]] | None = None,
        auto_register: bool = True,
        **options: Any,
    ) -> None:
        self.name, self.tools = name, list(tools or [])
        self.functions: dict[str, Function] = {}
        for option in TOOLKIT_OPTIONS:
            setattr(self, option, options.pop(option, None))
        unsupported("Toolkit", options)
        if auto_register:
            for function in self.tools:
                self.register(function)
            for function, async_name in async_tools or []:
                if async_name not in self.functions:  # one form is enough, since either can serve any run
                    self.register(function, async_name)

    def register(self, function: Callable[..., Any], name: str | None = None) -> None:
        made = copy.copy(function) if isinstance(function, Function) else Function(function)
        made.name = name or made.name
        for names, flag in _FLAG_LISTS.items():  # the engine does this too, but a script may look
            if made.name in (getattr(self, names) or ()):
                setattr(made, flag, True)
        self.functions[made.name] = made
