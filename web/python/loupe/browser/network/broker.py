"""One request through the engine's broker."""

import base64
import http
import time
from collections.abc import Iterable
from dataclasses import dataclass

from loupe.runner import execution, task
from loupe.runner.link import EngineError

Headers = list[tuple[str, str]]

# The browser manages the connection, and hands over a body that is whole and decoded.
_OF_THE_CONNECTION = {"accept-encoding", "connection", "content-length", "expect", "host", "transfer-encoding"}


@dataclass
class Reply:
    status: int
    headers: Headers
    body: bytes
    redirected_to: str = ""

    @property
    def reason(self) -> str:
        return next((status.phrase for status in http.HTTPStatus if status == self.status), "")


# The replies that redirects have led to, by their addresses, each with the time until which it is good.
_led_to: dict[str, tuple[Reply, float]] = {}
_FOLLOW_SECONDS = 2


async def exchange(
    method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes, timeout: float | None
) -> Reply:
    """Is fetch for a library that follows redirects itself, if it is told to.

    A browser follows them unasked and shows only where they ended. So the library gets one redirect to there, and if it
    follows that, the reply that has come already.
    """
    reply, good_until = _led_to.pop(url, (None, 0))
    if reply and method in ("GET", "HEAD") and time.monotonic() < good_until:
        return reply
    reply = await fetch(method, url, headers, body, timeout)
    if not reply.redirected_to:
        return reply
    _led_to[reply.redirected_to] = reply, time.monotonic() + _FOLLOW_SECONDS
    return Reply(http.HTTPStatus.FOUND.value, [("location", reply.redirected_to), ("content-length", "0")], b"")


async def fetch(method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes, timeout: float | None) -> Reply:
    """Raises TimeoutError or ConnectionError if no response comes."""
    caller, script = task.current(), execution.current()
    try:
        response = await caller.ask(
            "fetch",
            method=method,
            url=url,
            header=_outgoing(headers),
            body=base64.b64encode(body).decode(),
            timeout_seconds=timeout,
        )
    except EngineError as refusal:
        script.misled |= script.stops and caller.is_script
        failure = TimeoutError if str(refusal).endswith("the request timed out") else ConnectionError
        raise failure(f"{url}: {refusal}") from None
    content = base64.b64decode(response["body"] or "")
    incoming = response["header"] or {}
    if method != "HEAD":
        incoming["content-length"] = str(len(content))
    for name in ("connection", "content-encoding", "transfer-encoding"):
        incoming.pop(name, None)
    return Reply(response["status"], list(incoming.items()), content, response.get("redirected_to", ""))


def _outgoing(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in ((name.lower(), value) for name, value in headers):
        # In some browsers a User-Agent calls for a preflight, which a library's own is not worth.
        if name not in _OF_THE_CONNECTION and not (name == "user-agent" and value.lower().startswith("python")):
            joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined
