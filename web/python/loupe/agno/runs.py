"""Turns an agent's run methods into run calls, and what comes back into outputs and streams."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from typing import Any

from loupe.agno import structured
from loupe.agno.declare import Declarer
from loupe.agno.options import Options
from loupe.agno.outputs import Message, RunOutput, RunOutputEvent
from loupe.agno.recorder import Recorder, recording
from loupe.agno.sessions import Session
from loupe.agno.settings import Settings
from loupe.runner import execution, host, runs, task
from loupe.runner.context import RunContext
from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.plain import to_plain

_MEDIA = ("images", "audio", "videos", "files")
_STREAMING = ("stream", "stream_events", "yield_run_output")
_OVERRIDES = (
    "markdown",
    "output_schema",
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

_under_way: list["Call"] = []
# The latest call of each run, from which a paused one is continued.
_latest: dict[str | None, "Call"] = {}


def announce(event: RunOutputEvent) -> None:
    """Puts an event that a tool yields into the streams that are open."""
    for call in _under_way.copy():
        host.current.later(0, functools.partial(call.queue.put_nowait, (event, False)))


def prepare(agent: Settings, prompt: Any, options: Json) -> Json:
    """Describes a run as a protocol.RunCall."""
    script = execution.current()
    is_first = script.main is None
    session = agent.open_session(options.get("session_id"))
    user_id = options.get("user_id") or agent.user_id
    run = RunContext("", session.session_id, user_id, session.state | options.get("session_state", {}))
    overrides = {name: options[name] for name in _OVERRIDES if name in options}
    if overrides.get("add_history_to_context", agent.add_history_to_context):
        overrides["num_history_runs"] = _HISTORY_RUNS if agent.num_history_runs is None else agent.num_history_runs
    elif not is_first:  # the first follows the page's conversation
        overrides["add_history_to_context"] = False
    declarer = Declarer(agent, overrides=overrides)
    declaration = declarer.declaration(run)
    script.main = script.main or declarer.owner
    return {
        "declaration": {**declaration, "diagnostics": script.diagnostics},
        "main": agent is script.main.agent,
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


def start(agent: Settings, prompt: Any, options: Json, interactive: bool = False) -> "Call":
    options = _RUN.accept("a run call", options, takes_any=True)
    request = {**prepare(agent, prompt, options), "interactive": interactive}
    runs.stop_if_declaring(request)
    return Call(agent, agent.get_session(), Recorder(is_team=bool(agent.members)), request, options)


def proceed(agent: Settings, paused: Any, options: Json) -> "Call":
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
    return Call(agent, earlier.session, earlier.recorder, request, {**options, "output_schema": earlier.output_schema})


class Call:
    """A run call. It starts when its result is asked for, whether or not that is ever awaited or read."""

    def __init__(self, agent: Settings, session: Session, recorder: Recorder, request: Json, options: Json) -> None:
        self.session, self.recorder, self.request = session, recorder, request
        self.queue: asyncio.Queue[tuple[RunOutputEvent | None, bool]] = asyncio.Queue()
        self._streams = bool(options.get("stream", agent.stream)) and not request["interactive"]
        self._streams_all = bool(options.get("stream_events", agent.stream_events))
        self._yields_output = bool(options.get("yield_run_output"))
        self.output_schema = options.get("output_schema", agent.output_schema)
        self._agent = agent
        self._parses = self.output_schema is not None and agent.parse_response
        self._caller = task.current()

    def _hear(self, told: Json, replayed: bool) -> None:
        if told["type"] == "RunContent" and self._parses:  # the stream has one piece, which is the object
            return
        for event in self.recorder.take(told):
            self._offer(event, replayed)

    def _offer(self, event: RunOutputEvent, replayed: bool) -> None:
        if self._streams and (self._streams_all or event.is_paused or event.event.endswith("RunContent")):
            self.queue.put_nowait((event, replayed))

    async def _run(self) -> RunOutput:
        _under_way.append(self)
        recording.append(self.recorder)
        try:
            result = await runs.make({**self.request, "stream": self._streams}, self._hear)
            last = self.recorder.finish(result["end"], result["session"].get("session_state", {}))
            structured.parse(self.recorder.output, self._agent, self.output_schema)
            if self._parses and not last.is_paused:
                last.content, last.content_type = self.recorder.output.content, self.recorder.output.content_type
                self._offer(self.recorder.whole_content(), replayed=False)
            self._keep(self.recorder.output, result["session"].get("memories", []))
            self._offer(last, replayed=False)
            return self.recorder.output
        finally:
            _under_way.remove(self)
            recording.remove(self.recorder)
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

    def _events(self, ended: asyncio.Future[RunOutput]) -> Iterator[Any]:
        while event := host.current.wait(self._next()):
            yield event
        output = host.current.wait(ended)
        if self._yields_output:
            yield output

    async def _async_events(self, ended: asyncio.Future[RunOutput]) -> AsyncIterator[Any]:
        while event := await host.current.join(self._next()):
            yield event
        output = await host.current.join(ended)
        if self._yields_output:
            yield output

    def result(self) -> Any:
        ended = runs.start(self._run(), joined=False)
        return self._events(ended) if self._streams else host.current.wait(ended)

    def async_result(self) -> Any:
        if self._streams:
            return self._async_events(runs.start(self._run(), joined=True))
        return self.then(lambda output: output)

    def then(self, finish: Callable[[RunOutput], Any]) -> Coroutine[Any, Any, Any]:
        ended = runs.start(self._run(), joined=True)

        async def finishing() -> Any:
            return finish(await host.current.join(ended))

        return finishing()
