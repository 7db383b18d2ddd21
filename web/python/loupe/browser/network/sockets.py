"""For clients that write HTTP/1.1 themselves: http.client, and with it urllib, urllib3 and requests; and aiohttp."""

import asyncio
import http.client
import io
import ssl
import urllib.error
import urllib.request
from typing import Any

from loupe.browser.network import broker
from loupe.runner import host

_NO_PROXY = "a page cannot use a proxy, so nothing was sent"


async def _answer(origin: str, written: bytes, timeout: float | None) -> bytes:
    """The bytes of the response to those of a request."""
    stream = io.BytesIO(written)
    method, target, _ = stream.readline().decode("latin-1").split(" ")
    if not target.startswith("/"):
        raise ConnectionError(_NO_PROXY)
    headers = http.client.parse_headers(stream)
    body = _dechunked(stream) if headers["transfer-encoding"] == "chunked" else stream.read()
    reply = await broker.exchange(method, origin + target, headers.items(), body, timeout)
    lines = [f"HTTP/1.1 {reply.status} {reply.reason}", *(f"{name}: {value}" for name, value in reply.headers)]
    return "\r\n".join([*lines, "connection: close", "", ""]).encode("latin-1", "replace") + reply.body


def _dechunked(stream: io.BytesIO) -> bytes:
    chunks = []
    while size := int(stream.readline().partition(b";")[0], 16):
        chunks.append(stream.read(size))
        stream.readline()
    return b"".join(chunks)


class _Socket:
    """Gathers a request, and sends it when the response is first wanted."""

    def __init__(self, origin: str, timeout: object) -> None:
        self._origin, self._written = origin, bytearray()
        self.settimeout(timeout)

    def settimeout(self, timeout: object) -> None:
        self._timeout = timeout if isinstance(timeout, int | float) else None

    def sendall(self, data: bytes) -> None:
        self._written += data

    def makefile(self, _mode: str) -> io.BufferedReader:
        response = host.current.wait(_answer(self._origin, bytes(self._written), self._timeout))
        return io.BufferedReader(io.BytesIO(response))

    def shutdown(self, _how: int) -> None:
        """There is no connection to end."""

    def close(self) -> None:
        """There is no connection to end."""


def _connect(connection: Any) -> None:
    if connection._tunnel_host:
        raise ConnectionError(_NO_PROXY)
    scheme = "https" if connection.default_port == http.client.HTTPS_PORT else "http"
    name = f"[{connection.host}]" if ":" in connection.host else connection.host
    port = "" if connection.port == connection.default_port else f":{connection.port}"
    connection.sock = _Socket(f"{scheme}://{name}{port}", connection.timeout)
    connection.is_verified = True  # by the browser


def patch_connections(module: Any) -> None:
    """Takes http.client or urllib3.connection."""
    module.HTTPConnection.connect = module.HTTPSConnection.connect = _connect


def patch_standard_library() -> None:
    patch_connections(http.client)
    # Pyodide's fails, and clients ask for these although the browser checks the certificates.
    ssl.get_default_verify_paths = lambda: ssl.DefaultVerifyPaths("", "", "SSL_CERT_FILE", "", "SSL_CERT_DIR", "")
    handler: Any = urllib.request.AbstractHTTPHandler
    do_open = handler.do_open

    def open_or_refuse(*args: Any, **options: Any) -> Any:
        try:
            return do_open(*args, **options)
        except ConnectionError as error:  # urllib expects it while it connects, not afterwards
            raise urllib.error.URLError(error) from None

    handler.do_open = open_or_refuse


class _Transport(asyncio.Transport):
    """Is to aiohttp what _Socket is to http.client."""

    def __init__(self) -> None:
        super().__init__()
        self.written, self._closed = bytearray(), False

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self.written += data

    def is_closing(self) -> bool:
        return self._closed

    def close(self) -> None:
        self._closed = True

    abort = close

    def pause_reading(self) -> None:
        """The response is in memory already."""

    def resume_reading(self) -> None:
        """The response is in memory already."""


def patch_aiohttp(aiohttp: Any) -> None:
    send = aiohttp.ClientRequest.send

    async def connect(connector: Any, request: Any, *_: object) -> Any:
        if request.proxy:
            raise aiohttp.ClientConnectionError(_NO_PROXY)
        protocol = connector._factory()
        protocol.connection_made(_Transport())
        return protocol

    async def send_whole(request: Any, connection: Any) -> Any:
        protocol, transport = connection.protocol, connection.transport
        response = await send(request, connection)
        if request._writer:
            await request._writer
        try:
            protocol.data_received(await _answer(str(request.url.origin()), bytes(transport.written), None))
        except ConnectionError as error:
            raise aiohttp.ClientConnectorError(request.connection_key, OSError(0, str(error))) from None
        protocol.connection_lost(None)
        return response

    aiohttp.TCPConnector._create_connection, aiohttp.ClientRequest.send = connect, send_whole
