"""Sends the standard library's urlopen through the broker."""

import http.client
import io
import urllib.error
import urllib.request
import urllib.response
from typing import Any

from loupe.browser.libraries import broker
from loupe.runner import host


class _BrokerHandler(urllib.request.BaseHandler):
    def http_open(self, request: Any) -> Any:
        headers = dict(request.header_items())
        if request.data is not None:
            headers.setdefault("Content-type", "application/x-www-form-urlencoded")
        timeout = request.timeout if isinstance(request.timeout, int | float) else None
        try:
            reply = host.current.wait(
                broker.fetch(request.get_method(), request.full_url, headers, request.data or b"", timeout)
            )
        except ConnectionError as error:
            raise urllib.error.URLError(str(error)) from None
        message = http.client.HTTPMessage()
        for name, value in reply.headers.items():
            message[name] = value
        response: Any = urllib.response.addinfourl(io.BytesIO(reply.content), message, reply.url, reply.status)
        response.msg = response.reason = reply.reason
        return response

    https_open = http_open


def install() -> None:
    opener = urllib.request.OpenerDirector()
    request = urllib.request
    for handler in (
        _BrokerHandler,
        request.HTTPErrorProcessor,
        request.HTTPDefaultErrorHandler,
        request.UnknownHandler,
    ):
        opener.add_handler(handler())
    urllib.request.install_opener(opener)
