"""What a tool is told about the run that calls it."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from loupe.framework.media import Media
from loupe.typesystem.parameters import inject_as

__all__ = ["RunContext"]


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
    media: list[Media] = field(default_factory=list)


inject_as("run_context", RunContext)

# The context of the call that is running, if it asked for one or for its agent.
active: ContextVar[RunContext | None] = ContextVar("run_context", default=None)
