"""The invocation on whose behalf code is running, and what it prints."""

import asyncio
import io
import threading
import time
from contextvars import ContextVar
from typing import Any

from loupe.runner import host, link
from loupe.runner.link import Json

MAX_OUTPUT_BYTES = 64 << 10
# The first lines go out at once, since the code may never yield again. Later ones are batched.
PROMPT_LINES = 100
BATCH_SECONDS = 0.05


class Task:
    def __init__(self, invocation: Json) -> None:
        self.number, self.role, self.call_id = invocation["task"], invocation["role"], invocation.get("call_id")
        self.is_script = self.role == "top_level"
        self.muted = False
        self._printing = threading.RLock()
        self._pending = bytearray()
        self._printed = 0
        self._sends = 0
        self._sent_at = 0.0

    def ask(self, method: str, /, **params: Any) -> asyncio.Future[Any]:
        self.flush()
        return link.request(method, {"task": self.number, **params})

    def begin(self) -> None:
        """Says that the user's code is reached. The engine blames a timeout on the task that said so last."""
        link.notify("started", {"task": self.number})

    def print(self, text: bytes) -> None:
        with self._printing:
            room = MAX_OUTPUT_BYTES - self._printed
            if self.muted or room < 0 or not text:
                return
            self._printed += len(text)
            is_first, is_cut = not self._pending, len(text) > room
            self._pending += (
                f"{text[:room].decode(errors='ignore')}\n[cut: a call may print 64 KB]\n".encode() if is_cut else text
            )
            due = self._sends < PROMPT_LINES or time.monotonic() - self._sent_at >= BATCH_SECONDS
            if is_cut or (due and b"\n" in text):
                self.flush()
            elif is_first and not due:
                host.current.later(BATCH_SECONDS, self.flush)

    def flush(self) -> None:
        with self._printing:
            if self._pending:
                link.notify("output", {"task": self.number, "text": self._pending.decode(errors="backslashreplace")})
                self._pending.clear()
                self._sends += 1
                self._sent_at = time.monotonic()

    def renew_allowance(self) -> None:
        """Lets a script print as much again, as it may after each run call."""
        self._printed = self._sends = 0


own: ContextVar[Task] = ContextVar("task")
# Oldest first.
running: dict[int, Task] = {}


def current() -> Task:
    """A thread that the user's code starts has no task of its own, and works for the oldest."""
    if found := own.get(None) or next(iter(running.copy().values()), None):
        return found
    raise link.EngineError("the call that started this has ended")


class _Output(io.BufferedIOBase):
    name = "<stdout>"

    def write(self, data: Any) -> int:
        if running:
            current().print(bytes(data))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """The process's own standard error, for a child that is to inherit it."""
        return 2


def console() -> io.TextIOWrapper:
    """Returns a stream for standard output and standard error."""
    return io.TextIOWrapper(_Output(), "utf-8", "backslashreplace", "\n", write_through=True)
