"""What the runner needs of the place where it runs."""

import abc
import asyncio
import functools
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")


class Host(abc.ABC):
    """The runner's own coroutines live on one event loop. The defaults suit a host whose user code shares it."""

    # The workspace, which is the working directory.
    root: str
    # What the user's code has as __file__.
    file: str

    @abc.abstractmethod
    def send(self, message: str) -> None: ...

    # From the runner to the user's code.

    async def call(self, function: Callable[[], T]) -> T:
        return function()

    async def drive(self, work: Awaitable[T]) -> T:
        return await work

    # From the user's code to the runner.

    def can_wait(self) -> bool:
        return True

    @abc.abstractmethod
    def wait(self, work: Awaitable[T]) -> T:
        """Blocks the calling function, while other calls go on."""

    async def join(self, work: Awaitable[T]) -> T:
        """Is to a coroutine what `wait` is to a function."""
        return await work

    def start_run(self, run: Coroutine[Any, Any, T], joined: bool) -> asyncio.Future[T]:
        """Begins a run call, which its caller will either join or wait for."""
        return asyncio.ensure_future(run)

    def later(self, seconds: float, callback: Callable[[], object]) -> None:
        asyncio.get_event_loop().call_later(seconds, callback)

    # The surroundings of the user's code.

    async def prepare(self, statements: list[str]) -> None:
        """Gets ready for a source with these import statements, before its time counts."""

    async def load(self, modules: list[str]) -> None:
        """Fetches what importing these modules needs, in a place that does not have every package at hand."""

    def reset(self) -> None:
        """Clears away what an earlier script has left."""

    async def pull(self) -> None:
        """Brings the workspace up to date before control passes to the user's code."""

    async def push(self) -> None:
        """Hands over the changes to the workspace before control passes to the engine."""

    @abc.abstractmethod
    def explain(self, error: BaseException) -> str:
        """The text of an exception, with whatever this place has to do with it."""


current: Host


async def outcome_of(work: Awaitable[T]) -> Callable[[], T]:
    """Returns a function that returns or raises as `work` did. No event loop then acts on an exit passing through."""
    try:
        result = await work
    except BaseException as error:
        return functools.partial(throw, error)
    return lambda: result


def throw(error: BaseException) -> NoReturn:
    raise error
