"""The user's interpreter as a Host.

The runner's event loop has a thread of its own, so the protocol goes on whatever the user's code does. The script runs
on the main thread, and so do its plain functions whenever it waits for a run: what it has opened, such as an SQLite
connection, may work on no other. Its coroutines run on the script's event loop if that is where it awaits the run.
"""

import asyncio
import contextlib
import contextvars
import functools
import os
import queue
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from loupe.runner import imports, task
from loupe.runner.host import Host, T, outcome_of, throw


@dataclass
class _Job:
    function: Callable[[], Any]
    invocation: task.Task
    # Gives what outcome_of does.
    ended: Future[Any] = field(default_factory=Future)

    def run(self) -> None:
        if self.ended.set_running_or_notify_cancel():
            try:
                result = self.function()
                self.ended.set_result(lambda: result)
            except BaseException as error:
                self.ended.set_result(functools.partial(throw, error))


@dataclass(frozen=True)
class _Caller:
    """Where a run call that is under way was made."""

    is_script: bool
    joined: bool
    on_main_thread: bool
    loop: asyncio.AbstractEventLoop | None


class Interpreter(Host):
    def __init__(self, outgoing: int, file: str) -> None:
        self.root = os.getcwd()
        self.file = file or os.path.join(self.root, "main.py")
        self.loop = _new_loop()
        self._outgoing, self._sending = outgoing, threading.Lock()
        self._closed = False
        self._callers: list[_Caller] = []
        self._spare_loops: list[asyncio.AbstractEventLoop] = []
        # The main thread's jobs, among which None only wakes it, and the tasks of those that it has begun.
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._stack: list[task.Task] = []

    def serve(self) -> None:
        """Lends the main thread, until `close` makes it exit."""
        self._work_until(Future())

    def close(self) -> None:
        self._closed = True
        self._jobs.put(None)

    def send(self, message: str) -> None:
        rest = memoryview(f"{message}\n".encode())
        with self._sending, contextlib.suppress(OSError):  # the engine has gone, and stdin closes too
            while rest:
                rest = rest[os.write(self._outgoing, rest) :]

    async def call(self, function: Callable[[], T]) -> T:
        job = _Job(functools.partial(contextvars.copy_context().run, function), task.current())
        if all(caller.on_main_thread and not caller.joined for caller in self._callers.copy()):
            self._jobs.put(job)
        else:
            _spawn(job.run)
        outcome: Callable[[], T] = await _end_of(job.ended, job.ended.cancel)
        return outcome()

    async def drive(self, work: Awaitable[T]) -> T:
        loop = self._free_loop()
        ended: Future[Callable[[], T]] = Future()
        begun = []

        def begin() -> None:
            begun.append(running := loop.create_task(outcome_of(work)))
            running.add_done_callback(
                lambda _: ended.cancel() if running.cancelled() else ended.set_result(running.result())
            )

        loop.call_soon_threadsafe(begin)
        return (await _end_of(ended, lambda: loop.call_soon_threadsafe(lambda: begun[0].cancel())))()

    def _free_loop(self) -> asyncio.AbstractEventLoop:
        callers = self._callers.copy()
        blocked = [caller.loop for caller in callers if not caller.joined]
        awaiting = [caller.loop for caller in callers if caller.is_script and caller.loop and caller.loop.is_running()]
        for loop in (*awaiting, *self._spare_loops):
            if loop not in blocked:
                return loop
        self._spare_loops.append(loop := _new_loop())
        return loop

    def wait(self, work: Awaitable[T]) -> T:
        ended = asyncio.run_coroutine_threadsafe(outcome_of(work), self.loop)
        if _on_main_thread():
            self._work_until(ended)
        return ended.result()()

    def _work_until(self, ended: Future[Any]) -> None:
        ended.add_done_callback(lambda _: self._jobs.put(None))
        while not ended.done():
            if self._closed:
                raise SystemExit
            if job := self._jobs.get():
                self._work_on(job)

    def _work_on(self, job: _Job) -> None:
        others = [below for below in self._stack if not below.is_script and below.call_id != job.invocation.call_id]
        if others and job.invocation.role == "tool_hook":
            # Its call may have to wait for one of the others to end, which cannot return from beneath it.
            _spawn(job.run)
            return
        self._stack.append(job.invocation)
        job.run()
        self._stack.pop()

    async def join(self, work: Awaitable[T]) -> T:
        return (await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(outcome_of(work), self.loop)))()

    def start_run(self, run: Coroutine[Any, Any, T], joined: bool) -> asyncio.Future[T]:
        caller = _Caller(task.current().is_script, joined, _on_main_thread(), asyncio._get_running_loop())
        self._callers.append(caller)
        ended = asyncio.run_coroutine_threadsafe(run, self.loop)
        ended.add_done_callback(lambda _: self._callers.remove(caller))
        return asyncio.wrap_future(ended, loop=self.loop)

    def later(self, seconds: float, callback: Callable[[], object]) -> None:
        self.loop.call_soon_threadsafe(self.loop.call_later, seconds, callback)

    def explain(self, error: BaseException) -> str:
        if not isinstance(error, ModuleNotFoundError) or not error.name:
            return str(error)
        if imports.is_provided(package := error.name.partition(".")[0]):
            return f"Loupe has no module {error.name}; its own {package} covers tool calling only"
        return f"{error} in {sys.executable}"


async def _end_of(ended: Future[T], cancel: Callable[[], object]) -> T:
    """Passes a cancellation on, and still waits: the engine must not take code for stopped while it runs."""
    end, waiting = asyncio.wrap_future(ended), asyncio.current_task()
    while not end.done():
        if waiting and waiting.cancelling():
            cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.wait([end])
    return end.result()


def _spawn(function: Callable[[], object]) -> None:
    threading.Thread(target=function, daemon=True).start()


def _new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    _spawn(loop.run_forever)
    return loop


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
