"""Agent and Team: settings, and the methods with which a script runs them."""

import builtins
import copy
import enum
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from loupe.framework import context, models, runs
from loupe.framework.options import AGENT_GUARDS, AGENT_IDLE, Options
from loupe.framework.outputs import Message, RunOutput
from loupe.framework.sessions import Session, Store, UserMemory
from loupe.framework.tools import Function
from loupe.runner import errors, execution
from loupe.runner.link import Json
from loupe.typesystem.parameters import inject_as

__all__ = ["Agent", "Team", "TeamMode"]

# Options that ask for what Loupe does anyway.
_ALWAYS = {
    "telemetry": False,
    "show_tool_calls": True,
    "show_members_responses": True,
    "store_member_responses": True,
    "resolve_in_context": True,
    "search_knowledge": True,
    "mode": "coordinate",
}


class TeamMode(enum.StrEnum):
    coordinate = "coordinate"
    route = "route"
    broadcast = "broadcast"
    tasks = "tasks"


class Agent:
    """Takes the options below by name."""

    id: str | None = None
    name: str | None = None
    role: str | None = None
    description: str | None = None
    system_message: Any = None
    instructions: Any = None
    goal: str | None = None
    backstory: str | None = None
    expected_output: str | None = None
    additional_context: str | None = None
    markdown: bool | None = None
    add_datetime_to_context: bool = False
    add_name_to_context: bool = False

    tools: Any = None
    include_tools: list[str] | None = None
    exclude_tools: list[str] | None = None
    tool_hooks: list[Callable[..., Any]] | None = None
    tool_choice: str | Json | None = None
    tool_call_limit: int | None = None
    max_turns: int | None = None
    tool_timeout_seconds: float | None = None
    knowledge: Any = None
    cache_callables: bool | None = None
    callable_tools_cache_key: Callable[..., Any] | None = None
    callable_knowledge_cache_key: Callable[..., Any] | None = None

    db: Store | None = None
    user_id: str | None = None
    session_id: str | None = None
    session_state: Json | None = None
    add_session_state_to_context: bool = False
    dependencies: Json | None = None
    add_dependencies_to_context: bool = False
    metadata: Json | None = None
    add_history_to_context: bool | None = None
    num_history_runs: int | None = None
    read_chat_history: bool | None = None

    stream: bool = False
    stream_events: bool = False
    debug_mode: bool | None = None

    def __init__(self, *, model: Any = None, llm: Any = None, **options: Any) -> None:
        self.model = models.in_use(model or llm)
        self.members: list[Agent] = []
        self.line = errors.calling_line()
        # Set when the agent is declared for a run: its tools by name, and the dependencies that JSON cannot carry.
        self.declared_functions: dict[str, Function] = {}
        self.live_dependencies: Json = {}
        self._store = Store()
        self._last_session: Session | None = None
        options = {name: value for name, value in options.items() if name not in _ALWAYS or _ALWAYS[name] != value}
        for name, value in _OPTIONS.accept(type(self).__name__, options).items():
            if name in ("tools", "instructions") and not (callable(value) or isinstance(value, Iterable)):
                raise TypeError(f"{name} must be a list or a function, not {value!r:.80}")
            setattr(self, name, list(value) if isinstance(value, Iterator) else value)  # each run reads it again
        execution.current().agents.append(self)

    def check_attributes(self) -> None:
        _OPTIONS.check_attributes(type(self).__name__, self)

    @property
    def store(self) -> Store:
        return self.db or self._store

    def find_function(self, name: str) -> Function | None:
        """The declared tool of that name, of this agent or of a member."""
        of_members = (member.find_function(name) for member in self.members)
        return self.declared_functions.get(name) or next(filter(None, of_members), None)

    def add_tool(self, tool: Any) -> None:
        self.tools = [*(self.tools or []), tool]

    def set_tools(self, tools: Any) -> None:
        self.tools = tools

    def run(self, input: Any = None, **options: Any) -> Any:
        """Returns the output or, with stream=True, an iterator of events. A pause returns too."""
        return runs.start(self, input, options).result()

    def arun(self, input: Any = None, **options: Any) -> Any:
        return runs.start(self, input, options).async_result()

    def continue_run(self, run_response: Any = None, **options: Any) -> Any:
        return runs.proceed(self, run_response, options).result()

    def acontinue_run(self, run_response: Any = None, **options: Any) -> Any:
        return runs.proceed(self, run_response, options).async_result()

    def print_response(self, input: Any = None, **options: Any) -> None:
        """The trace shows the answer, and the page decides on any pause."""
        runs.start(self, input, options, interactive=True).result()

    def aprint_response(self, input: Any = None, **options: Any) -> Any:
        return runs.start(self, input, options, interactive=True).then(lambda _: None)

    def start(self, prompt: Any = None, **options: Any) -> Any:
        """As print_response, and returns the answer."""
        return runs.start(self, prompt, options, interactive=True).result().content

    def astart(self, prompt: Any = None, **options: Any) -> Any:
        return runs.start(self, prompt, options, interactive=True).then(lambda output: output.content)

    chat, achat = start, astart

    def cli_app(self, input: Any = None, exit_on: list[str] | None = None, **options: Any) -> None:
        """Asks for prompts until one says to stop."""
        if input is not None:
            self.print_response(input, **options)
        while (prompt := builtins.input("User: ")) not in (exit_on or ["exit", "quit", "bye"]):
            self.print_response(prompt, **options)

    def open_session(self, session_id: str | None) -> Session:
        """The session of that id, or the agent's own, which is made if it is new."""
        session_id = session_id or self.session_id
        fresh = Session(session_id, copy.deepcopy(self.session_state or {}))
        self._last_session = self.store.sessions.setdefault(session_id or self, fresh)
        return self._last_session

    def get_session(self, session_id: str | None = None) -> Session:
        last = self._last_session
        return last if last and session_id in (None, last.session_id) else self.open_session(session_id)

    def get_session_state(self, session_id: str | None = None) -> Json:
        run = context.active.get()
        return run.session_state if run and session_id in (None, run.session_id) else self.get_session(session_id).state

    def update_session_state(self, session_state_updates: Json, session_id: str | None = None) -> None:
        self.get_session_state(session_id).update(session_state_updates)

    def get_session_messages(self, session_id: str | None = None) -> list[Message]:
        return self.get_session(session_id).get_messages()

    def get_chat_history(self, session_id: str | None = None) -> list[Message]:
        return [m for m in self.get_session_messages(session_id) if m.role != "tool" and not m.tool_calls]

    def get_last_run_output(self, session_id: str | None = None) -> RunOutput | None:
        return next(reversed(self.get_session(session_id).runs), None)

    def get_user_memories(self, user_id: str | None = None) -> list[UserMemory]:
        return [UserMemory(text) for text in (context.active.get() or self.get_session()).memories]


_OPTIONS = Options((*Agent.__annotations__, "model", "llm"), guards=AGENT_GUARDS, idle=AGENT_IDLE)


class Team(Agent):
    """An agent that gives tasks to its members."""

    def __init__(self, members: list[Agent] | None = None, **options: Any) -> None:
        super().__init__(**options)
        if not isinstance(members, list | tuple) or not all(isinstance(member, Agent) for member in members):
            raise TypeError("a Team's members must be a list of agents and teams")
        self.members = list(members)


inject_as("agent", Agent)
inject_as("team", Team)
