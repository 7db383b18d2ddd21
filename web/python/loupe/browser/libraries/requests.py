"""requests' functions and Session, without streaming."""

from json import JSONDecodeError
from typing import Any

from loupe.browser.libraries import broker
from loupe.runner import host

__all__ = [
    "ConnectionError",
    "HTTPError",
    "JSONDecodeError",
    "RequestException",
    "Response",
    "Session",
    "Timeout",
    "delete",
    "get",
    "head",
    "patch",
    "post",
    "put",
    "request",
]


class RequestException(OSError):
    pass


class HTTPError(broker.StatusError, RequestException):
    pass


class ConnectionError(RequestException):
    pass


class Timeout(RequestException):
    pass


class Response(broker.PlainResponse):
    status_error = HTTPError


class Session(broker.Client):
    library, connection_error, timeout_error = "requests", ConnectionError, Timeout

    def request(self, method: str, url: Any, **options: Any) -> Response:
        return Response(**vars(host.current.wait(self.exchange(method, url, options))))


_session = Session()
request, put, patch, delete, head = _session.request, _session.put, _session.patch, _session.delete, _session.head


def get(url: Any, params: Any = None, **options: Any) -> Response:
    return request("GET", url, params=params, **options)


def post(url: Any, data: Any = None, json: Any = None, **options: Any) -> Response:
    return request("POST", url, data=data, json=json, **options)
