"""The runner's entry points, which web/src/sandbox/python-runner.ts calls."""

import asyncio
import builtins
import random
import sys
import traceback
from collections.abc import Callable, Iterable

from loupe.framework import runs
from loupe.libraries import urllib_handler
from loupe.runner import imports, link, roles, script, stdin, task, workspace
from loupe.runner.link import Json
from loupe.typesystem import exact

_invocations: dict[int, asyncio.Task[None]] = {}


def prepare() -> None:
    """Does what need not wait for a sandbox. The build runs it before it takes the memory snapshot."""
    sys.dont_write_bytecode = True
    sys.set_int_max_str_digits(0)
    sys.path.insert(0, workspace.ROOT)
    # Pyodide formats each exception that crosses run_sync by printing it, which is not the user's output.
    sys.excepthook = lambda _, error, __: traceback.print_exception(error, file=sys.__stderr__)
    imports.install()
    urllib_handler.install()
    asyncio.run = script.run_coroutine
    builtins.input = stdin.read_line


def start(send: Callable[[str], None], take_refused: Callable[[], Iterable[int]]) -> Callable[[str], None]:
    """Returns the function that takes the engine's messages."""
    random.seed()  # or every runner would draw the snapshot's numbers
    link.connect(send)
    workspace.take_refused = take_refused
    return _receive


def _receive(text: str) -> None:
    message = exact.loads(text)
    params = message.get("params")
    match message.get("method"):
        case None:
            link.settle(message)
        case "invoke":
            _invocations[params["task"]] = asyncio.get_event_loop().create_task(_invoke(message["id"], params))
        case "cancel":
            if invocation := _invocations.get(params["task"]):
                invocation.cancel()
        case "event":
            runs.hear(params)
        case unknown:
            link.post({"id": message.get("id"), "error": f"there is no method {unknown!r}"})


async def _invoke(request: int, invocation: Json) -> None:
    current = task.Task(invocation["task"], is_script=invocation["role"] == "top_level")
    task.current.set(current)
    task.running[current.number] = current
    link.notify("started", {"task": current.number})
    outcome: Json = {}
    try:
        if current.is_script:
            outcome = {"declared": await script.execute(invocation["execution"])}
        else:
            await workspace.pull(current)
            outcome = await roles.perform(invocation)
        await workspace.push(current)
    except BaseException as error:  # the engine must get an answer, whatever happened
        outcome = roles.spoilt(outcome, error)
    current.flush()
    del _invocations[current.number], task.running[current.number]
    link.post({"id": request, "result": outcome})
