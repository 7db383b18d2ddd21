"""What a run call returns: the output of a run, and the events of a stream."""

import enum
import json
from dataclasses import dataclass, field
from typing import Any

from loupe.agno.pauses import RunRequirement, ToolExecution, UserInputField
from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.plain import to_plain


class RunStatus(enum.StrEnum):
    pending = "PENDING"
    running = "RUNNING"
    completed = "COMPLETED"
    paused = "PAUSED"
    cancelled = "CANCELLED"
    error = "ERROR"


class RunEvent(enum.StrEnum):
    run_started = "RunStarted"
    run_continued = "RunContinued"
    run_content = "RunContent"
    reasoning_content_delta = "ReasoningContentDelta"
    tool_call_started = "ToolCallStarted"
    tool_call_completed = "ToolCallCompleted"
    run_paused = "RunPaused"
    run_completed = "RunCompleted"
    run_error = "RunError"
    run_cancelled = "RunCancelled"
    custom_event = "CustomEvent"


TeamRunEvent: Any = enum.StrEnum("TeamRunEvent", {event.name: f"Team{event}" for event in RunEvent})  # type: ignore[misc]


@dataclass
class Message:
    role: str
    content: str | None = None
    tool_calls: list[Json] | None = None
    tool_call_id: str | None = None
    tool_name: str | None = None


@dataclass
class Metrics:
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0

    def to_dict(self) -> Json:
        return vars(self).copy()


@dataclass(kw_only=True)
class _Outcome:
    run_id: str | None = None
    session_id: str | None = None
    agent_name: str | None = None
    content: Any = None
    content_type: str = "str"
    reasoning_content: str | None = None
    tools: list[ToolExecution] = field(default_factory=list)
    requirements: list[RunRequirement] = field(default_factory=list)
    metrics: Metrics | None = None
    session_state: Json | None = None

    @property
    def active_requirements(self) -> list[RunRequirement]:
        return [requirement for requirement in self.requirements if not requirement.is_resolved()]

    @property
    def tools_requiring_confirmation(self) -> list[ToolExecution]:
        return [r.tool_execution for r in self.requirements if r.tool_execution.requires_confirmation]

    @property
    def tools_requiring_user_input(self) -> list[ToolExecution]:
        return [r.tool_execution for r in self.requirements if r.tool_execution.requires_user_input]

    @property
    def tools_awaiting_external_execution(self) -> list[ToolExecution]:
        return [r.tool_execution for r in self.requirements if r.tool_execution.external_execution_required]

    def to_dict(self) -> Json:
        plain: Json = json.loads(exact.dumps(to_plain(self, otherwise=str)))
        return plain


@dataclass(kw_only=True)
class RunOutput(_Outcome):
    user_id: str | None = None
    parent_run_id: str | None = None
    model: str | None = None
    status: RunStatus = RunStatus.running
    messages: list[Message] = field(default_factory=list)
    member_responses: list["RunOutput"] = field(default_factory=list)

    @property
    def is_paused(self) -> bool:
        return self.status is RunStatus.paused

    def get_content_as_string(self) -> str:
        if isinstance(self.content, str | None):
            return self.content or ""
        return exact.dumps(to_plain(self.content, otherwise=str), ensure_ascii=False)


@dataclass(kw_only=True)
class RunOutputEvent(_Outcome):
    event: str = RunEvent.custom_event
    tool: ToolExecution | None = None

    @property
    def is_paused(self) -> bool:
        return self.event.endswith(RunEvent.run_paused)


# One class for each kind of event, so that isinstance tells them apart.
EVENT_CLASSES: dict[str, type[RunOutputEvent]] = {
    event: type(f"{event.removesuffix('Event')}Event", (RunOutputEvent,), {}) for event in RunEvent
}
CustomEvent = EVENT_CLASSES[RunEvent.custom_event]
TeamRunOutput, TeamRunOutputEvent = RunOutput, RunOutputEvent
globals().update({cls.__name__: cls for cls in EVENT_CLASSES.values()})

__all__ = [
    "Message",
    "Metrics",
    "RunEvent",
    "RunOutput",
    "RunOutputEvent",
    "RunRequirement",
    "RunStatus",
    "TeamRunEvent",
    "TeamRunOutput",
    "TeamRunOutputEvent",
    "ToolExecution",
    "UserInputField",
]
__all__ += [cls.__name__ for cls in EVENT_CLASSES.values()]
