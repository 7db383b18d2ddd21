"""Builds a run's output, and the events of its stream, from the engine's events."""

from collections.abc import Iterator
from typing import Any

from loupe.agno.outputs import EVENT_CLASSES, Message, Metrics, RunEvent, RunOutput, RunOutputEvent, RunStatus
from loupe.agno.pauses import RunRequirement, ToolExecution
from loupe.runner.link import Json


class Recorder:
    def __init__(self, is_team: bool) -> None:
        self.output = RunOutput()
        self._is_team = is_team
        self._members: dict[str, Recorder] = {}
        # The name of the member that waits on each pending call.
        self._waiting: dict[str, str | None] = {}

    def take(self, event: Json) -> Iterator[RunOutputEvent]:
        """Takes an event other than the run's last."""
        output = self.output
        if output.run_id not in (None, event["run_id"]):
            yield from self._take_nested(event)
            return
        match event["type"]:
            case "RunStarted":
                output.run_id, output.parent_run_id = event["run_id"], event.get("parent_run_id")
                output.session_id, output.user_id = event.get("session_id"), event.get("user_id")
                output.agent_name, output.model = event.get("agent"), event["model"]["id"]
                output.messages.append(Message("user", event["prompt"]))
                yield self._event(RunEvent.run_started)
            case "RunContinued":
                yield self._event(RunEvent.run_continued)
            case "RunContent":
                yield self._event(RunEvent.run_content, content=event["text"])
            case "ReasoningContent":
                yield self._event(RunEvent.reasoning_content_delta, reasoning_content=event["text"])
            case "ModelRequestCompleted":
                calls = [
                    {"id": c["id"], "type": "function", "function": {"name": c["name"], "arguments": c["arguments"]}}
                    for c in event["message"].get("calls", [])
                ]
                output.messages.append(Message("assistant", event["message"]["text"], calls or None))
            case "Notice" if event.get("correction"):
                output.messages.append(Message("user", event["correction"]))
            case "ToolCallStarted":
                yield self._event(RunEvent.tool_call_started, tool=self._execution(event))
            case "ToolCallCompleted":
                tool = self._execution(event)
                tool.result, tool.tool_call_error = event.get("result", event.get("error")), "result" not in event
                output.messages.append(Message("tool", tool.result, None, tool.tool_call_id, tool.tool_name))
                yield self._event(RunEvent.tool_call_completed, tool=tool)

    def _take_nested(self, event: Json) -> Iterator[RunOutputEvent]:
        if event.get("member"):
            self._members[event["run_id"]] = Recorder(is_team=False)
            self.output.member_responses.append(self._members[event["run_id"]].output)
        if member := self._members.get(event["run_id"]):
            for pending in event.get("pending", []):
                self._waiting.setdefault(pending["call_id"], member.output.agent_name)
            if event["type"] == "RunCompleted":
                yield member.finish(event, None)
            elif event["type"] != "RunContent":  # the leader's answer is the stream's text
                yield from member.take(event)

    def _execution(self, call: Json) -> ToolExecution:
        known = next((tool for tool in self.output.tools if tool.tool_call_id == call["call_id"]), None)
        if known is None:
            self.output.tools.append(known := ToolExecution.of(call))
        elif "arguments_json" in call:
            known.tool_args = ToolExecution.of(call).tool_args
        return known

    def finish(self, end: Json, state: Json | None) -> RunOutputEvent:
        """Takes the RunCompleted or RunPaused."""
        output = self.output
        output.session_state = state
        output.requirements = [
            RunRequirement(self._execution(pending), self._waiting.get(pending["call_id"]))
            for pending in end.get("pending", [])
        ]
        if output.requirements:
            output.status = RunStatus.paused
        else:
            used, made = end["usage"]["input"], end["usage"]["output"]
            output.status, output.content, output.metrics = (
                RunStatus.completed,
                end["content"],
                Metrics(used, made, used + made),
            )
        kind = RunEvent.run_paused if output.is_paused else RunEvent.run_completed
        shared = ("content", "tools", "requirements", "metrics", "session_state")
        return self._event(kind, **{name: getattr(output, name) for name in shared})

    def whole_content(self) -> RunOutputEvent:
        return self._event(RunEvent.run_content, content=self.output.content, content_type=self.output.content_type)

    def _event(self, kind: RunEvent, **fields: Any) -> RunOutputEvent:
        output, name = self.output, f"Team{kind}" if self._is_team else kind.value
        return EVENT_CLASSES[kind](
            event=name, run_id=output.run_id, session_id=output.session_id, agent_name=output.agent_name, **fields
        )


# Those of the run calls that are under way.
recording: list[Recorder] = []


def messages_of(run_id: str) -> list[Message]:
    outputs = [recorder.output for recorder in recording]
    outputs += [member for output in outputs for member in output.member_responses]
    return next((list(output.messages) for output in outputs if output.run_id == run_id), [])
