"""Makes the sandbox's one event loop and one thread look as a program expects.

Pyodide's loop never stops, so code that makes a loop of its own, or starts a thread, is given that loop or run at once.
"""

import asyncio
import concurrent.futures
import contextlib
from collections.abc import Callable, Iterator
from typing import Any


def install(run: Callable[..., Any]) -> None:
    """Takes the function that blocks on a coroutine."""
    loop: Any = asyncio.get_event_loop()
    policy: Any = asyncio.events._event_loop_policy  # type: ignore[attr-defined]
    policy.new_event_loop, policy.set_event_loop = lambda: loop, lambda _: None
    loop.run_until_complete = run
    loop.is_running = lambda: asyncio._get_running_loop() is not None
    loop.shutdown_asyncgens = lambda: asyncio.sleep(0)  # they may be another call's

    runner: Any = asyncio.Runner
    runner.run = lambda _, main, **__: run(main)
    runner.close = lambda _: None  # or it would cancel the runner's own tasks
    asyncio.run = run

    pool: Any = concurrent.futures.ThreadPoolExecutor
    pool.submit = _submit


@contextlib.contextmanager
def unseen() -> Iterator[None]:
    """For plain code, which may refuse to block while it sees a running loop."""
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(running)


def _submit(_pool: object, work: Callable[..., Any], /, *args: Any, **options: Any) -> concurrent.futures.Future[Any]:
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()
    try:
        with unseen():
            future.set_result(work(*args, **options))
    except Exception as error:
        future.set_exception(error)
    return future


def patch_anyio(backend: Any) -> None:
    async def run_at_once(work: Callable[..., Any], args: tuple[Any, ...], **_: object) -> Any:
        with unseen():
            return work(*args)

    backend.AsyncIOBackend.run_sync_in_worker_thread = staticmethod(run_at_once)
