"""@tool, and the toolkits that a script defines."""

import functools
import inspect
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from loupe.agno.options import GUARDS, Options
from loupe.runner.execution import unsupported
from loupe.runner.link import Json

__all__ = ["Function", "ToolResult", "Toolkit", "tool"]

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
_DEFAULTS = {
    **dict.fromkeys((*PLAIN_OPTIONS, *HOOK_OPTIONS, "tool_hooks", "approval_type")),
    **dict.fromkeys(_FLAGS, False),
    "add_instructions": True,
}
_TOOL = Options(
    (*_DEFAULTS, "name", "entrypoint"),
    guards="approval requires_approval availability to_model_output user_input_schema",
    idle="parameters skip_entrypoint_processing external_execution_silent sanitize_arguments version retry_policy "
    "restart_safe",
)
_TOOLKIT = Options((*TOOLKIT_OPTIONS, "name", "tools", "async_tools", "auto_register", "functions"), idle="timeout")


def options_of(owner: object, names: Iterable[str]) -> Json:
    """The attributes of these names that are set."""
    return {name: value for name in names if (value := getattr(owner, name, None)) is not None}


def layers(function: Any) -> Iterator[Any]:
    """A function and what it wraps, down to the first that is a tool."""
    while function is not None:
        yield function
        if isinstance(function, Function):
            return
        function = function.func if isinstance(function, functools.partial) else getattr(function, "__wrapped__", None)


class Function:
    """A function with its options, each an attribute. It can still be called directly.

    An option that it lacks is that of the tool which it wraps, so that no guard is lost on the way to the agent.
    """

    def __init__(
        self, entrypoint: Callable[..., Any] | None = None, *, name: str | None = None, **options: Any
    ) -> None:
        self._source = entrypoint
        self.entrypoint: Any = entrypoint.entrypoint if isinstance(entrypoint, Function) else entrypoint
        inner = entrypoint.func if isinstance(entrypoint, functools.partial) else entrypoint
        self.name = self.__name__ = name or str(getattr(inner, "__name__", type(inner).__name__))
        self.__doc__ = inner.__doc__
        vars(self).update(_TOOL.accept("@tool", options))

    def __getattr__(self, option: str) -> Any:
        if option not in _DEFAULTS:
            raise AttributeError(f"a tool has no attribute {option}")
        for layer in layers(self._source):
            if isinstance(layer, Function) or (option in GUARDS and getattr(layer, option, None)):
                return getattr(layer, option)
        return _DEFAULTS[option]

    @property
    def __wrapped__(self) -> Any:
        return self.entrypoint

    def check_attributes(self) -> None:
        _TOOL.check_attributes("@tool", self)
        for layer in layers(self._source):
            if isinstance(layer, Function):
                layer.check_attributes()
            elif inspect.isroutine(layer):
                _TOOL.check_attributes("@tool", layer)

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
        bound = Function(self, name=self.name)
        bound.entrypoint = bind(instance, owner)
        # The instance keeps it, with any options that are set on it later.
        return getattr(instance, "__dict__", {}).setdefault(f"_tool_{id(self)}", bound)  # type: ignore[no-any-return]


def tool(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Makes a tool of a function, with or without options."""
    if function is None:
        return lambda decorated: Function(decorated, **options)
    if not callable(function) and not isinstance(function, classmethod):
        raise TypeError(f"@tool takes its options by name, as in @tool(name={function!r})")
    return Function(function, **options)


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
        given = _TOOLKIT.accept("Toolkit", options)
        for option in TOOLKIT_OPTIONS:  # a guard that a subclass has set stays
            setattr(self, option, given.get(option, getattr(self, option, None) if option in GUARDS else None))
        if auto_register:
            for function in self.tools:
                self.register(function)
            for function, async_name in async_tools or []:
                if async_name not in self.functions:  # one form is enough, since either can serve any run
                    self.register(function, async_name)

    def check_attributes(self) -> None:
        _TOOLKIT.check_attributes("Toolkit", self)

    def register(self, function: Callable[..., Any], name: str | None = None) -> None:
        made = Function(function, name=name or (function.name if isinstance(function, Function) else None))
        for names, flag in _FLAG_LISTS.items():  # the engine does this too, but a script may look
            if made.name in (getattr(self, names, None) or ()):
                setattr(made, flag, True)
        self.functions[made.name] = made
