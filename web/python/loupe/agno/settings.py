"""An agent's options and sessions, which a run call reads."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from loupe.agno import models
from loupe.agno.options import AGENT_GUARDS, AGENT_IDLE, Options
from loupe.agno.sessions import Session, Store
from loupe.agno.tools import Function
from loupe.runner import errors
from loupe.runner.link import Json

# Options that ask for what Loupe does anyway.
_ALWAYS = {
    "telemetry": False,
    "show_tool_calls": True,
    "show_members_responses": True,
    "store_member_responses": True,
    "resolve_in_context": True,
    "search_knowledge": True,
    "mode": "coordinate",
    "structured_outputs": True,
}


class Settings:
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
    output_schema: Any = None
    parse_response: bool = True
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
        self.members: list[Settings] = []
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

    def check_attributes(self) -> None:
        _OPTIONS.check_attributes(type(self).__name__, self)

    @property
    def store(self) -> Store:
        return self.db or self._store

    def find_function(self, name: str) -> Function | None:
        """The declared tool of that name, of this agent or of a member."""
        of_members = (member.find_function(name) for member in self.members)
        return self.declared_functions.get(name) or next(filter(None, of_members), None)

    def open_session(self, session_id: str | None) -> Session:
        """The session of that id, or the agent's own, which is made if it is new."""
        session_id = session_id or self.session_id
        fresh = Session(session_id, copy.deepcopy(self.session_state or {}))
        self._last_session = self.store.sessions.setdefault(session_id or self, fresh)
        return self._last_session

    def get_session(self, session_id: str | None = None) -> Session:
        last = self._last_session
        return last if last and session_id in (None, last.session_id) else self.open_session(session_id)


_OPTIONS = Options((*Settings.__annotations__, "model", "llm"), guards=AGENT_GUARDS, idle=AGENT_IDLE)
