"""HTTP through the engine's broker, on which each client library is a thin layer."""

import base64
import email.message
import http
import json as jsonlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self
from urllib.parse import urlencode

from loupe.runner import execution, task
from loupe.runner.link import EngineError, Json


class Headers(dict[str, str]):
    """Holds names in lower case, and finds them in any."""

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(name.lower())

    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name.lower(), default)


@dataclass
class Reply:
    url: str
    status: int
    headers: Headers
    content: bytes

    @property
    def ok(self) -> bool:
        return self.status < 400

    @property
    def reason(self) -> str:
        return next((status.phrase for status in http.HTTPStatus if status == self.status), "")

    def decoded(self) -> str:
        header = email.message.Message()
        header["content-type"] = self.headers.get("content-type", "")
        return self.content.decode(header.get_content_charset("utf-8"), errors="replace")

    def complaint(self) -> str:
        return f"{self.status} {self.reason} for {self.url}"


class StatusError(OSError):
    """The base of each library's error for a status of 400 or more."""

    def __init__(self, message: str = "", *, request: Any = None, response: Any = None) -> None:
        super().__init__(message)
        self.request, self.response = request, response
        self.status, self.message = getattr(response, "status", None), message


async def fetch(method: str, url: str, headers: Mapping[str, Any], body: bytes, timeout: float | None) -> Reply:
    """Raises TimeoutError or ConnectionError if no response comes."""
    caller, script = task.current(), execution.current()
    try:
        response = await caller.ask(
            "fetch",
            method=method.upper(),
            url=url,
            header={name.lower(): str(value) for name, value in headers.items()},
            body=base64.b64encode(body).decode(),
            timeout_seconds=timeout,
        )
    except EngineError as refusal:
        script.misled |= script.stops and caller.is_script
        failure = TimeoutError if str(refusal).endswith("the request timed out") else ConnectionError
        raise failure(f"{url}: {refusal}") from None
    return Reply(url, response["status"], Headers(response["header"] or {}), base64.b64decode(response["body"] or ""))


def _form(values: Any) -> str:
    pairs = values.items() if isinstance(values, Mapping) else values
    return urlencode([(name, value) for name, value in pairs if value is not None], doseq=True)


def _seconds(timeout: Any) -> float | None:
    """Takes a number, a tuple of the phases' limits, or a library's timeout object."""
    return sum(filter(None, timeout)) if isinstance(timeout, tuple) else getattr(timeout, "total", timeout)


class Timeout:
    """The limits of a request's phases, of which the longest is that of the whole."""

    def __init__(self, total: float | None = None, **phases: float | None) -> None:
        self.total = total or max(filter(None, phases.values()), default=None)


def _verb(method: str) -> Callable[..., Any]:
    def send(client: "Client", url: Any, **options: Any) -> Any:
        return client.request(method, url, **options)

    return send


class Client:
    """Holds the options that every request gets. A library's subclass gives `request` its manner."""

    library: ClassVar[str]
    connection_error: ClassVar[type[Exception]]
    timeout_error: ClassVar[type[Exception]]

    def __init__(self, base_url: Any = "", headers: Any = None, params: Any = None, **defaults: Any) -> None:
        self.base_url, self.headers, self.params = str(base_url), dict(headers or {}), dict(params or {})
        self._defaults = defaults

    def request(self, method: str, url: Any, **options: Any) -> Any:
        raise NotImplementedError

    get, post, put, patch, delete, head = map(_verb, ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"))

    async def exchange(self, method: str, url: Any, given: Json) -> Reply:
        options = self._defaults | given
        url = str(url)
        if self.base_url and "://" not in url:
            url = f"{self.base_url.rstrip('/')}/{url.lstrip('/')}"
        params = options.pop("params", None) or {}
        if query := "&".join(filter(None, (_form(self.params), params if isinstance(params, str) else _form(params)))):
            url += ("&" if "?" in url else "?") + query
        headers = {
            name.lower(): value for name, value in (self.headers | dict(options.pop("headers", None) or {})).items()
        }
        if auth := options.pop("auth", None):
            headers["authorization"] = "Basic " + base64.b64encode(":".join(auth).encode()).decode()
        body = _body(options, headers)
        timeout = _seconds(options.pop("timeout", None))
        for always in ("follow_redirects", "allow_redirects", "verify"):  # as the browser does
            if options.get(always) is True:
                del options[always]
        for name in ("files", "cookies", "proxy", "proxies", "cert"):
            if options.get(name):
                raise NotImplementedError(f"Loupe's {self.library} lacks the option {name}, so nothing was sent")
        execution.unsupported(self.library, options)
        try:
            return await fetch(method, url, headers, body, timeout)
        except TimeoutError as error:
            raise self.timeout_error(str(error)) from None
        except ConnectionError as error:
            raise self.connection_error(str(error)) from None

    def close(self) -> Any:
        """There is no connection to close."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        return None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        return None


def _body(options: Json, headers: Json) -> bytes:
    content, data, json = (options.pop(name, None) for name in ("content", "data", "json"))
    body = content or data or b""
    if json is not None:
        headers.setdefault("content-type", "application/json")
        body = jsonlib.dumps(json)
    elif not isinstance(body, str | bytes):
        headers.setdefault("content-type", "application/x-www-form-urlencoded")
        body = _form(body)
    return body.encode() if isinstance(body, str) else body


class PlainResponse(Reply):
    """What the responses of httpx and requests have in common."""

    status_error: ClassVar[type[StatusError]]

    @property
    def status_code(self) -> int:
        return self.status

    @property
    def text(self) -> str:
        return self.decoded()

    def json(self, **options: Any) -> Any:
        return jsonlib.loads(self.content, **options)

    def raise_for_status(self) -> Self:
        if not self.ok:
            raise self.status_error(self.complaint(), response=self)
        return self
