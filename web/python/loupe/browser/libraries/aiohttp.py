"""aiohttp's ClientSession, without streaming."""

import json
from collections.abc import Coroutine, Generator
from typing import Any

from loupe.browser.libraries import broker

__all__ = [
    "ClientConnectionError",
    "ClientConnectorError",
    "ClientError",
    "ClientResponse",
    "ClientResponseError",
    "ClientSession",
    "ClientTimeout",
]


class ClientError(Exception):
    pass


class ClientResponseError(broker.StatusError, ClientError):
    pass


class ClientConnectionError(ClientError):
    pass


ClientConnectorError = ClientConnectionError
ClientTimeout = broker.Timeout


class ClientResponse(broker.Reply):
    async def read(self) -> bytes:
        return self.content

    async def text(self, encoding: str | None = None) -> str:
        return self.content.decode(encoding) if encoding else self.decoded()

    async def json(self, content_type: str | None = None) -> Any:
        return json.loads(self.content)

    def raise_for_status(self) -> None:
        if not self.ok:
            raise ClientResponseError(self.complaint(), response=self)


class _Request:
    """Can be awaited, or entered with `async with`."""

    def __init__(self, reply: Coroutine[Any, Any, broker.Reply]) -> None:
        self._reply = reply

    async def __aenter__(self) -> ClientResponse:
        return ClientResponse(**vars(await self._reply))

    async def __aexit__(self, *_: object) -> None:
        return None

    def __await__(self) -> Generator[Any, None, ClientResponse]:
        return self.__aenter__().__await__()


class ClientSession(broker.Client):
    library, connection_error, timeout_error = "aiohttp", ClientConnectionError, TimeoutError

    def request(self, method: str, url: Any, **options: Any) -> _Request:
        return _Request(self.exchange(method, url, options))

    async def close(self) -> None:
        """There is no connection to close."""
