"""The default transports of httpx, and of its fork httpx2."""

from typing import Any

from loupe.browser.network import broker
from loupe.runner import host


def patch(httpx: Any) -> None:
    async def exchange(request: Any, body: bytes) -> Any:
        if request.url.scheme not in ("http", "https"):
            raise httpx.UnsupportedProtocol("Request URL is missing an 'http://' or 'https://' protocol.")
        url = str(request.url.copy_with(userinfo=b"", fragment=None))
        timeout = request.extensions.get("timeout", {}).get("read")
        try:
            reply = await broker.exchange(request.method, url, request.headers.multi_items(), body, timeout)
        except TimeoutError as error:
            raise httpx.ReadTimeout(str(error)) from None
        except ConnectionError as error:
            raise httpx.ConnectError(str(error)) from None
        return httpx.Response(reply.status, headers=reply.headers, stream=httpx.ByteStream(reply.body))

    def configure(_transport: Any, *_: object, **options: Any) -> None:
        for name in ("proxy", "uds", "cert"):
            if options.get(name):
                raise NotImplementedError(f"a page cannot use the option {name} of {httpx.__name__}")

    def handle_request(_transport: Any, request: Any) -> Any:
        return host.current.wait(exchange(request, request.read()))

    async def handle_async_request(_transport: Any, request: Any) -> Any:
        return await exchange(request, await request.aread())

    plain, awaited = httpx.HTTPTransport, httpx.AsyncHTTPTransport
    plain.__init__, plain.handle_request = configure, handle_request
    awaited.__init__, awaited.handle_async_request = configure, handle_async_request
    # There is no pool of connections to open or close.
    for name in ("__enter__", "__exit__", "close"):
        setattr(plain, name, getattr(httpx.BaseTransport, name))
    for name in ("__aenter__", "__aexit__", "aclose"):
        setattr(awaited, name, getattr(httpx.AsyncBaseTransport, name))
