"""The sandbox as a Host, and the entry points that web/src/sandbox/python-runner.ts calls."""

import asyncio
import errno
import importlib
import os
import random
import sys
import traceback
import typing
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from pyodide.ffi import can_run_sync, run_sync

from loupe import adapters
from loupe.browser import workspace
from loupe.browser.libraries import aiohttp, dotenv, duckduckgo, httpx, pydantic, requests, rich, urllib_handler
from loupe.runner import imports, server, task
from loupe.runner.host import Host, T, outcome_of
from loupe.runner.imports import Exports
from loupe.runner.typesystem import exact

_STAND_INS = {
    r"pydantic(\.fields)?": Exports((pydantic,)),
    r"httpx": Exports((httpx,)),
    r"requests(\.exceptions)?": Exports((requests,), submodules=("exceptions",)),
    r"aiohttp": Exports((aiohttp,)),
    r"duckduckgo_search|ddgs": Exports((duckduckgo,)),
    r"rich(\.(console|prompt|pretty|panel|markdown|table|text|json))?": Exports((rich,)),
    r"dotenv": Exports((dotenv,)),
    r"typing_extensions": Exports((typing,)),
}


class _CannotWait(BaseException):
    """Carries the coroutine of a script's asyncio.run out to where it can be awaited."""


class Sandbox(Host):
    """One thread and one event loop, on which plain functions wait through JavaScript Promise Integration."""

    root = workspace.ROOT
    port: Callable[[str], None]

    def send(self, message: str) -> None:
        self.port(message)

    async def call(self, function: Callable[[], Any]) -> Any:
        try:
            return function()
        except _CannotWait as handed:
            return handed.args[0]

    def can_wait(self) -> bool:
        return bool(can_run_sync())

    def wait(self, work: Awaitable[T]) -> T:
        if not self.can_wait():
            if asyncio.iscoroutine(work):
                work.close()
            raise RuntimeError("this browser lacks JSPI, so a plain function cannot wait; use async def and await")
        outcome: Callable[[], T] = run_sync(outcome_of(work))
        return outcome()

    def run_coroutine(self, main: Any, **_loop_options: Any) -> Any:
        """Stands for asyncio.run, since the one loop is already running."""
        if not self.can_wait() and task.current().is_script:
            raise _CannotWait(main)
        return self.wait(main)

    def reset(self) -> None:
        workspace.enter()
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(self.root):
                del sys.modules[name]
        importlib.invalidate_caches()
        os.environ.clear()
        os.environ["HOME"] = self.root

    async def pull(self) -> None:
        await workspace.pull(task.current())

    async def push(self) -> None:
        await workspace.push(task.current())

    def explain(self, error: BaseException) -> str:
        text = str(error)
        if isinstance(error, ModuleNotFoundError) and error.name:
            return (
                f"Loupe has no module {error.name}, and cannot install one. It offers the standard library, the "
                "tool-calling core of agno, and parts of pydantic, httpx, requests, aiohttp, ddgs and rich"
            )
        if type(error).__name__ == "ZoneInfoNotFoundError":
            return "Loupe has no time zone data; use datetime.timezone with an offset"
        if isinstance(error, MemoryError) and not text:  # the parser's says that the source is too complex
            return "a runner may use 512 MB"
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return f"{text}; the limit of a file in the workspace is 50 MB"
        if isinstance(error, KeyError) and text.endswith(("_KEY'", "_TOKEN'")):
            return f"{text}; the sandbox has no environment variables, and the model's key is set on the page"
        return text


_sandbox = Sandbox()


def prepare() -> None:
    """Does what need not wait for a sandbox. The build runs it before it takes the memory snapshot."""
    server.prepare(_sandbox, adapters.discover())
    imports.provide(_STAND_INS)
    urllib_handler.install()
    asyncio.run = _sandbox.run_coroutine
    # Pyodide formats each exception that crosses run_sync by printing it, which is not the user's output.
    sys.excepthook = lambda _, error, __: traceback.print_exception(error, file=sys.__stderr__)


def start(send: Callable[[str], None], take_refused: Callable[[], Iterable[int]]) -> Callable[[str], None]:
    """Returns the function that takes the engine's messages."""
    random.seed()  # or every runner would draw the snapshot's numbers
    _sandbox.port, workspace.take_refused = send, take_refused
    return lambda message: server.receive(exact.loads(message))
