"""The text search of duckduckgo_search and ddgs, from DuckDuckGo's plain HTML results.

The real packages cannot run here: they fetch with primp and parse with lxml, which are both compiled.
"""

from html.parser import HTMLParser
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import urlopen

from loupe.runner.execution import unsupported

__all__ = ["DDGS", "DDGSException", "DuckDuckGoSearchException", "RatelimitException"]

_SEARCH_URL = "https://html.duckduckgo.com/html/"


class DDGSException(Exception):
    """A search that failed, under the name that the real package gives it."""


class RatelimitException(DDGSException):
    pass


DuckDuckGoSearchException = DDGSException


def _destination(link: str) -> str:
    """Unwraps DuckDuckGo's redirect. It is empty for an advertisement."""
    parts = urlsplit(link)
    if parts.hostname not in ("duckduckgo.com", None):
        return link
    if parts.path.startswith("/l/"):
        return _destination(parse_qs(parts.query).get("uddg", [""])[0])
    return "" if parts.path == "/y.js" else link


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[dict[str, str]] = []
        # All the classes and ids on the page.
        self.marks: set[str] = set()
        self._field: str | None = None
        self._in_advert = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        self.marks.update(classes, [attributes.get("id") or ""])
        if "result" in classes:
            self._in_advert = "result--ad" in classes
        elif "result__a" in classes:
            link = "" if self._in_advert else _destination(attributes.get("href") or "")
            self.found.append({"title": "", "href": link, "body": ""})
            self._field = "title"
        elif "result__snippet" in classes and self.found:
            self._field = "body"

    def handle_endtag(self, tag: str) -> None:
        if tag in ("a", "div"):
            self._field = None

    def handle_data(self, data: str) -> None:
        if self._field:
            self.found[-1][self._field] += data


class DDGS:
    def __init__(self, timeout: float | None = None, **rest: Any) -> None:
        unsupported("DDGS", rest)
        self._timeout = timeout

    def text(
        self,
        query: str | None = None,
        region: str | None = None,
        timelimit: str | None = None,
        max_results: int | None = None,
        keywords: str | None = None,
        **rest: Any,
    ) -> list[dict[str, str]]:
        unsupported("DDGS.text", rest)
        params = {"q": query or keywords, "kl": region, "df": timelimit}
        page = _Page()
        query_string = urlencode({name: value for name, value in params.items() if value})
        with urlopen(f"{_SEARCH_URL}?{query_string}", timeout=self._timeout) as response:
            page.feed(response.read().decode(errors="replace"))
        if response.status == HTTPStatus.ACCEPTED or page.marks & {"challenge-form", "anomaly-modal__mask"}:
            raise RatelimitException("DuckDuckGo asks for a human check, which is its rate limit; try again later")
        if not page.found and not page.marks & {"no-results", "result--no-result"}:
            raise DDGSException("DuckDuckGo sent a page that this client does not recognise")
        return [result for result in page.found if result["href"]][:max_results]

    def __enter__(self) -> "DDGS":
        return self

    def __exit__(self, *_: object) -> None:
        return None

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"Loupe's DDGS has text, but not {name}")
