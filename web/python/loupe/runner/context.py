"""What a tool or hook is told about the run that calls it."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from loupe.runner.typesystem.parameters import inject_as

__all__ = ["FunctionCall", "RunContext"]


@dataclass
class RunContext:
    """What a call changes in session_state and memories is kept."""

    run_id: str = ""
    session_id: str | None = None
    user_id: str | None = None
    session_state: dict[str, Any] = field(default_factory=dict)
    dependencies: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)
    memories: list[str] = field(default_factory=list)
    media: list[Any] = field(default_factory=list)
    # Those of this run so far, if a run call of the script started it.
    messages: list[Any] = field(default_factory=list)


class SessionState(dict[str, Any]):
    """Also answers for current_user_id, current_session_id and current_run_id, which are never stored."""

    def __init__(self, state: dict[str, Any], **identity: str) -> None:
        super().__init__(state)
        self._identity = {f"current_{name}": value for name, value in identity.items() if value}

    def __missing__(self, key: str) -> str:
        return self._identity[key]

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self._identity.get(key, default))


@dataclass
class FunctionCall:
    """What a pre_hook or post_hook gets. The first may change arguments, and the second result and error."""

    function: Any
    arguments: dict[str, Any]
    call_id: str | None = None
    result: Any = None
    error: str | None = None

    def get_call_str(self) -> str:
        return f"{self.function.name}({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"


inject_as("run_context", RunContext)
inject_as("fc", FunctionCall)

# The context of the call that is running, if it asked for one or for its agent.
active: ContextVar[RunContext | None] = ContextVar("run_context", default=None)
