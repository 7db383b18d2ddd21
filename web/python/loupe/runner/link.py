"""This end of the protocol that internal/runner/rpc describes."""

import asyncio
import itertools
from typing import Any

from loupe.runner import host
from loupe.runner.typesystem import exact

Json = dict[str, Any]


class EngineError(RuntimeError):
    """The engine refused a request."""


_ids = itertools.count(1)
_waiting: dict[int, asyncio.Future[Any]] = {}


def post(message: Json) -> None:
    host.current.send(exact.dumps(message))


def notify(method: str, params: Json) -> None:
    post({"method": method, "params": params})


def request(method: str, params: Json) -> asyncio.Future[Any]:
    """Only for the runner's own event loop."""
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
