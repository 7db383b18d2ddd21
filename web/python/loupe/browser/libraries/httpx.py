"""httpx's functions and clients, without streaming."""

from typing import Any

from loupe.browser.libraries import broker
from loupe.browser.libraries.broker import Timeout
from loupe.runner import host

__all__ = [
    "AsyncClient",
    "Client",
    "ConnectError",
    "HTTPError",
    "HTTPStatusError",
    "ReadTimeout",
    "RequestError",
    "Response",
    "Timeout",
    "TimeoutException",
    "delete",
    "get",
    "head",
    "patch",
    "post",
    "put",
    "request",
]


class HTTPError(Exception):
    pass


class HTTPStatusError(broker.StatusError, HTTPError):
    pass


class RequestError(HTTPError):
    pass


class ConnectError(RequestError):
    pass


class TimeoutException(RequestError):
    pass


ReadTimeout = TimeoutException


class Response(broker.PlainResponse):
    status_error = HTTPStatusError
    is_success = broker.Reply.ok
    reason_phrase = broker.Reply.reason

    @property
    def is_error(self) -> bool:
        return not self.ok


class AsyncClient(broker.Client):
    library, connection_error, timeout_error = "httpx", ConnectError, TimeoutException

    async def request(self, method: str, url: Any, **options: Any) -> Response:
        return Response(**vars(await self.exchange(method, url, options)))

    async def aclose(self) -> None:
        self.close()


class Client(broker.Client):
    library, connection_error, timeout_error = "httpx", ConnectError, TimeoutException

    def request(self, method: str, url: Any, **options: Any) -> Response:
        return Response(**vars(host.current.wait(self.exchange(method, url, options))))


_client = Client()
request, get, post, put = _client.request, _client.get, _client.post, _client.put
patch, delete, head = _client.patch, _client.delete, _client.head
