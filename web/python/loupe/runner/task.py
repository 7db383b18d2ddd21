"""The invocation on whose behalf code is running, and what it prints."""

import asyncio
import io
import time
from contextvars import ContextVar
from typing import Any

from loupe.runner import link

MAX_OUTPUT_BYTES = 64 << 10
# The first lines go out at once, since the code may never yield again. Later ones are batched.
PROMPT_LINES = 100
BATCH_SECONDS = 0.05


class Task:
    def __init__(self, number: int, is_script: bool) -> None:
        self.number = number
        self.is_script = is_script
        self.muted = False
        self.write_failed = False
        self._pending: list[str] = []
        self._printed = 0
        self._sends = 0
        self._sent_at = 0.0

    def ask(self, method: str, /, **params: Any) -> asyncio.Future[Any]:
        self.flush()
        return link.request(method, {"task": self.number, **params})

    def print(self, text: str) -> None:
        room = MAX_OUTPUT_BYTES - self._printed
        if self.muted or room < 0 or not text:
            return
        encoded = text.encode(errors="replace")
        self._printed += len(encoded)
        if len(encoded) > room:
            text = encoded[:room].decode(errors="ignore") + "\n[cut: a call may print 64 KB]\n"
        self._pending.append(text)
        due = self._sends < PROMPT_LINES or time.monotonic() - self._sent_at >= BATCH_SECONDS
        if len(encoded) > room or (due and "\n" in text):
            self.flush()
        elif len(self._pending) == 1 and not due:
            asyncio.get_event_loop().call_later(BATCH_SECONDS, self.flush)

    def flush(self) -> None:
        if self._pending:
            link.notify("output", {"task": self.number, "text": "".join(self._pending)})
            self._pending.clear()
            self._sends += 1
            self._sent_at = time.monotonic()

    def renew_allowance(self) -> None:
        """Lets a script print as much again, as it may after each run call."""
        self._printed = self._sends = 0


current: ContextVar[Task] = ContextVar("task")
running: dict[int, Task] = {}


class Console(io.TextIOBase):
    """Standard output and standard error."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if task := current.get(None):
            task.print(text)
        return len(text)

    def writable(self) -> bool:
        return True
