"""Hands a script's run calls to the engine."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING, Any

from loupe.framework.context import RunContext
from loupe.framework.declare import Declarer
from loupe.framework.options import Options
from loupe.framework.outputs import Message, RunOutput, RunOutputEvent
from loupe.framework.recorder import Recorder
from loupe.framework.sessions import Session
from loupe.runner import execution, link, task, workspace
from loupe.runner.link import Json
from loupe.typesystem import exact
from loupe.typesystem.plain import to_plain

if TYPE_CHECKING:
    from loupe.framework.agent import Agent

_MEDIA = ("images", "audio", "videos", "files")
_STREAMING = ("stream", "stream_events", "yield_run_output")
_OVERRIDES = (
    "markdown",
    "metadata",
    "debug_mode",
    "dependencies",
    "add_dependencies_to_context",
    "add_session_state_to_context",
    "add_history_to_context",
)
_IDENTITY = ("user_id", "session_id", "session_state")
# These choose what a terminal would show, and the trace shows everything.
_LAYOUT = ("console", "show_message", "show_reasoning", "show_full_reasoning", "show_member_responses")
_RUN = Options((*_MEDIA, *_STREAMING, *_OVERRIDES, *_IDENTITY, *_LAYOUT), guards="knowledge_filters")
_CONTINUE = Options(
    ("run_id", "requirements", "updated_tools", "user_id", "session_id", "dependencies", *_STREAMING),
    guards="knowledge_filters",
)
_HISTORY_RUNS = 3

_numbers = itertools.count(1)
_listening: dict[int, "Call"] = {}
# The latest call of each run, from which a paused one is continued.
_latest: dict[str | None, "Call"] = {}


def hear(told: Json) -> None:
    if call := _listening.get(told["listener"]):
        for event in call.recorder.take(told["event"]):
            call.offer(event, told["replayed"])


def announce(event: RunOutputEvent) -> None:
    """Puts an event that a tool yields into the streams that are open."""
    for call in _listening.values():
        call.queue.put_nowait((event, False))


def messages_of(run_id: str) -> list[Message]:
    outputs = [call.recorder.output for call in _listening.values()]
    outputs += [member for output in outputs for member in output.member_responses]
    return next((list(output.messages) for output in outputs if output.run_id == run_id), [])


def prepare(agent: "Agent", prompt: Any, options: Json) -> Json:
    """Describes a run as a protocol.RunCall."""
    script = execution.current()
    is_first = script.main_agent is None
    session = agent.open_session(options.get("session_id"))
    user_id = options.get("user_id") or agent.user_id
    run = RunContext("", session.session_id, user_id, session.state | options.get("session_state", {}))
    overrides = {name: options[name] for name in _OVERRIDES if name in options}
    if overrides.get("add_history_to_context", agent.add_history_to_context):
        overrides["num_history_runs"] = _HISTORY_RUNS if agent.num_history_runs is None else agent.num_history_runs
    elif not is_first:  # the first follows the page's conversation
        overrides["add_history_to_context"] = False
    declaration = Declarer(agent, overrides=overrides).declaration(run)
    script.main_agent = script.main_agent or agent
    return {
        "declaration": {**declaration, "diagnostics": script.diagnostics},
        "main": agent is script.main_agent,
        "model": agent.model.preset(),
        "prompt": _text_of(prompt),
        "media": [item.to_wire() for kind in _MEDIA for item in options.get(kind, [])],
        "user_id": user_id and str(user_id),
        "session_id": session.session_id and str(session.session_id),
        "session_state": to_plain(run.session_state, what="the session state", stored=True),
        "memories": session.memories,
        "previous": session.runs[-1].run_id if session.runs else None,
    }


def _text_of(prompt: Any) -> str:
    if isinstance(prompt, Message):
        prompt = prompt.content
    if isinstance(prompt, str | None):
        return prompt or ""
    return exact.dumps(to_plain(prompt, otherwise=str), ensure_ascii=False)


def start(agent: "Agent", prompt: Any, options: Json, interactive: bool = False) -> "Call":
    options = _RUN.accept("a run call", options, takes_any=True)
    request = {**prepare(agent, prompt, options), "interactive": interactive}
    script = execution.current()
    if script.stops and task.current.get().is_script:
        script.declared = script.declared or request
        raise execution.Stopped
    return Call(agent, agent.get_session(), Recorder(is_team=bool(agent.members)), request, options)


def proceed(agent: "Agent", paused: Any, options: Json) -> "Call":
    """Continues a paused run with the decisions that the script has noted on its requirements."""
    options = _CONTINUE.accept("continue_run", options, takes_any=True)
    execution.current().refuse_if_faulty()
    run_id = paused.run_id if paused else options.get("run_id")
    earlier = _latest.get(run_id)
    if earlier is None or not earlier.recorder.output.is_paused:
        raise ValueError(f"there is no paused run with the id {run_id!r}; only a paused run can be continued")
    requirements = options.get("requirements") or earlier.recorder.output.requirements
    calls = options.get("updated_tools") or [requirement.tool_execution for requirement in requirements]
    agent.live_dependencies |= options.get("dependencies", {})
    for call in calls:
        agent.store.reconcile(earlier.recorder.output, call)
    decisions = {call.tool_call_id: decision for call in calls if (decision := call.decision())}
    request = {**earlier.request, "continue": run_id, "decisions": decisions}
    return Call(agent, earlier.session, earlier.recorder, request, options)


class Call:
    """A run call under way. It starts at once, whether or not its stream is ever read."""

    def __init__(self, agent: "Agent", session: Session, recorder: Recorder, request: Json, options: Json) -> None:
        self.session, self.recorder, self.request = session, recorder, request
        self.queue: asyncio.Queue[tuple[RunOutputEvent | None, bool]] = asyncio.Queue()
        self._streams = bool(options.get("stream", agent.stream)) and not request["interactive"]
        self._streams_all = bool(options.get("stream_events", agent.stream_events))
        self._yields_output = bool(options.get("yield_run_output"))
        self._agent = agent
        self._caller = task.current.get()
        self._ended = asyncio.ensure_future(self._run())
        if self._caller.is_script:
            execution.current().runs.append(self._ended)

    def offer(self, event: RunOutputEvent, replayed: bool) -> None:
        if self._streams and (self._streams_all or event.is_paused or event.event.endswith("RunContent")):
            self.queue.put_nowait((event, replayed))

    async def _run(self) -> RunOutput:
        listener = next(_numbers)
        _listening[listener] = self
        try:
            await workspace.push(self._caller)
            result = await self._caller.ask("run", **self.request, listener=listener, stream=self._streams)
            self._caller.renew_allowance()
            await workspace.pull(self._caller)
            last = self.recorder.finish(result["end"], result["session"].get("session_state", {}))
            self._keep(self.recorder.output, result["session"].get("memories", []))
            self.offer(last, replayed=False)
            return self.recorder.output
        finally:
            del _listening[listener]
            self.queue.put_nowait((None, False))

    def _keep(self, output: RunOutput, memories: list[str]) -> None:
        session, store = self.session, self._agent.store
        session.state, session.memories = output.session_state or {}, memories
        if output.session_id:  # the project may have chosen it, and the script may go on with it
            session.session_id = output.session_id
            store.sessions[output.session_id] = session
        if not any(run is output for run in session.runs):
            session.runs.append(output)
        _latest[output.run_id] = self
        source = {"source_type": "team" if self._agent.members else "agent", "source_name": self._agent.name}
        for requirement in output.requirements:
            function = self._agent.find_function(requirement.tool_execution.tool_name)
            if function and function.approval_type:
                store.note_pause(output, requirement.tool_execution, function.approval_type, source)

    async def _next(self) -> RunOutputEvent | None:
        # What the script prints about an event that it has seen in an earlier page is in the log already.
        event, self._caller.muted = await self.queue.get()
        return event

    def _events(self) -> Iterator[Any]:
        while event := link.wait(self._next()):
            yield event
        output = link.wait(self._ended)
        if self._yields_output:
            yield output

    async def _async_events(self) -> AsyncIterator[Any]:
        while event := await self._next():
            yield event
        output = await self._ended
        if self._yields_output:
            yield output

    def result(self) -> Any:
        return self._events() if self._streams else link.wait(self._ended)

    def async_result(self) -> Any:
        return self._async_events() if self._streams else self.then(lambda output: output)

    async def then(self, finish: Callable[[RunOutput], Any]) -> Any:
        return finish(await self._ended)
