"""Hands run calls to the engine, and their events back."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from loupe.runner import execution, host, task
from loupe.runner.link import Json

T = TypeVar("T")

_numbers = itertools.count(1)
_listeners: dict[int, Callable[[Json, bool], None]] = {}


def stop_if_declaring(call: Json) -> None:
    script = execution.current()
    if script.stops and task.current().is_script:
        script.declared = script.declared or call
        raise execution.Stopped


def start(work: Coroutine[Any, Any, T], joined: bool) -> asyncio.Future[T]:
    """Begins the work that makes a run call. A script does not end before it has."""
    started = host.current.start_run(work, joined)
    if task.current().is_script:
        execution.current().runs.append(started)
    return started


async def make(call: Json, listener: Callable[[Json, bool], None], method: str = "run") -> Json:
    """Takes a protocol.RunCall and returns its RunResult. The listener gets each event, and whether it is replayed."""
    caller, number = task.current(), next(_numbers)
    _listeners[number] = listener
    try:
        await host.current.push()
        result: Json = await caller.ask(method, **call, listener=number)
        caller.renew_allowance()
        await host.current.pull()
        return result
    finally:
        del _listeners[number]


def hear(told: Json) -> None:
    if listener := _listeners.get(told["listener"]):
        listener(told["event"], told["replayed"])
