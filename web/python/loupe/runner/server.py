"""Takes the engine's messages."""

import asyncio
import builtins
import os
import sys

from loupe.runner import adapter, host, link, roles, runs, script, stdin, task
from loupe.runner.link import Json

_invocations: dict[int, asyncio.Task[None]] = {}


def prepare(place: host.Host, adapters: list[adapter.Adapter]) -> None:
    host.current = place
    adapter.install(adapters)
    sys.dont_write_bytecode = True
    sys.set_int_max_str_digits(0)
    sys.path[:0] = dict.fromkeys([os.path.dirname(place.file), place.root])
    builtins.input = stdin.read_line


def receive(message: Json) -> None:
    """Only for the runner's own event loop."""
    params = message.get("params", {})
    match message.get("method"):
        case None:
            link.settle(message)
        case "invoke":
            _invocations[params["task"]] = asyncio.get_event_loop().create_task(_invoke(message["id"], params))
        case "prepare":
            preparing = asyncio.get_event_loop().create_task(host.current.prepare(params["imports"]))
            preparing.add_done_callback(lambda _: link.post({"id": message["id"], "result": None}))
        case "cancel":
            # Not at once, since a task that is cancelled before its first step never answers.
            if invocation := _invocations.get(params["task"]):
                asyncio.get_event_loop().call_soon(invocation.cancel)
        case "event":
            runs.hear(params)
        case unknown if "id" in message:
            link.post({"id": message["id"], "error": f"there is no method {unknown!r}"})


async def _invoke(request: int, invocation: Json) -> None:
    current = task.Task(invocation)
    task.own.set(current)
    task.running[current.number] = current
    outcome: Json = {}
    try:
        if current.is_script:
            outcome = {"declared": await script.execute(invocation["execution"])}
        else:
            await host.current.pull()
            outcome = await roles.perform(invocation)
        await host.current.push()
    except BaseException as error:  # the engine must get an answer, whatever happened
        outcome = roles.spoilt(outcome, error)
    current.flush()
    del _invocations[current.number], task.running[current.number]
    try:
        link.post({"id": request, "result": outcome})
    except (TypeError, ValueError) as error:
        link.post({"id": request, "error": f"JSON cannot carry the answer: {error}"})
