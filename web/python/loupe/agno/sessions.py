"""Sessions, which last as long as the script. Every database class stands for the same store."""

import functools
from dataclasses import dataclass, field
from typing import Any

from loupe.agno.approvals import Approvals
from loupe.agno.outputs import Message, RunOutput
from loupe.runner import execution
from loupe.runner.link import Json


@dataclass
class Session:
    session_id: str | None
    state: Json
    memories: list[str] = field(default_factory=list)
    runs: list[RunOutput] = field(default_factory=list)

    @property
    def session_data(self) -> Json:
        return {"session_state": self.state}

    def get_messages(self) -> list[Message]:
        return [message for run in self.runs for message in run.messages]


@dataclass
class UserMemory:
    memory: str


class Store(Approvals):
    def __init__(self) -> None:
        super().__init__()
        # A session with no id is kept under its agent.
        self.sessions: dict[object, Session] = {}

    def get_session(self, session_id: str, session_type: object = None) -> Session | None:
        return self.sessions.get(session_id)


class Database(Store):
    def __init__(self, **options: Any) -> None:
        super().__init__()
        name = type(self).__name__
        execution.report("hint", f"{name} stands for Loupe's own sessions: nothing is stored outside the run's log.")
        if place := options.get("db_file") or options.get("db_url"):
            vars(self).update(vars(execution.current().tables["databases"].setdefault(str(place), self)))


@functools.cache
def database_named(name: str) -> type[Database] | None:
    return type(name, (Database,), {}) if name.endswith("Db") else None
