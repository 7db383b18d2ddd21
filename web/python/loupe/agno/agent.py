"""Agent and Team, with the methods by which a script runs them."""

import builtins
import enum
from typing import Any

from loupe.agno import runs
from loupe.agno.outputs import Message, RunOutput
from loupe.agno.sessions import UserMemory
from loupe.agno.settings import Settings
from loupe.runner import context, execution
from loupe.runner.link import Json
from loupe.runner.typesystem.parameters import inject_as

__all__ = ["Agent", "Team", "TeamMode"]


class TeamMode(enum.StrEnum):
    coordinate = "coordinate"
    route = "route"
    broadcast = "broadcast"
    tasks = "tasks"


class Agent(Settings):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        execution.current().last_agent = lambda: runs.prepare(self, None, {})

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


class Team(Agent):
    """An agent that gives tasks to its members."""

    def __init__(self, members: list[Agent] | None = None, **options: Any) -> None:
        super().__init__(**options)
        if not isinstance(members, list | tuple) or not all(isinstance(member, Agent) for member in members):
            raise TypeError("a Team's members must be a list of agents and teams")
        self.members = list(members)


inject_as("agent", Agent)
inject_as("team", Team)
