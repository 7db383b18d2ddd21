"""One request through the engine's broker."""

import base64
import http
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

    @property
    def reason(self) -> str:
        return next((status.phrase for status in http.HTTPStatus if status == self.status), "")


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
    return Reply(response["status"], list(incoming.items()), content)


def _outgoing(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in ((name.lower(), value) for name, value in headers):
        # In some browsers a User-Agent calls for a preflight, which a library's own is not worth.
        if name not in _OF_THE_CONNECTION and not (name == "user-agent" and value.lower().startswith("python")):
            joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined
