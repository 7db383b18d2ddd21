"""This end of the protocol that internal/runner/rpc describes."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pyodide.ffi import can_run_sync, run_sync

from loupe.typesystem import exact

T = TypeVar("T")
Json = dict[str, Any]


class EngineError(RuntimeError):
    """The engine refused a request."""


_ids = itertools.count(1)
_waiting: dict[int, asyncio.Future[Any]] = {}
_send: Callable[[str], None]


def connect(send: Callable[[str], None]) -> None:
    global _send
    _send = send


def post(message: Json) -> None:
    _send(exact.dumps(message))


def notify(method: str, params: Json) -> None:
    post({"method": method, "params": params})


def request(method: str, params: Json) -> asyncio.Future[Any]:
    number = next(_ids)
    post({"id": number, "method": method, "params": params})
    _waiting[number] = asyncio.get_event_loop().create_future()
    return _waiting[number]


def settle(answer: Json) -> None:
    future = _waiting.pop(answer["id"])
    if future.cancelled():
        return
    if "error" in answer:
        future.set_exception(EngineError(answer["error"]))
    else:
        future.set_result(answer.get("result"))


def can_wait() -> bool:
    """Whether plain functions can wait, which takes JavaScript Promise Integration."""
    return bool(can_run_sync())


def wait(awaitable: Awaitable[T]) -> T:
    """Blocks the calling function, while other calls go on."""
    if not can_wait():
        if asyncio.iscoroutine(awaitable):
            awaitable.close()
        raise RuntimeError("this browser lacks JSPI, so a plain function cannot wait; use async def and await")
    raised: list[BaseException] = []

    async def catching() -> T | None:
        try:
            return await awaitable
        except BaseException as error:  # it must not pass through JavaScript, or the loop would act on an exit
            raised.append(error)
            return None

    result: T = run_sync(catching())
    if raised:
        raise raised[0]
    return result
