"""The text search of duckduckgo_search and ddgs, from DuckDuckGo's plain HTML results.

The real packages cannot run here: they fetch with primp and parse with lxml, which are both compiled.
"""

from html.parser import HTMLParser
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import urlopen

from loupe.runner.execution import unsupported

__all__ = ["DDGS"]

_SEARCH_URL = "https://html.duckduckgo.com/html/"


class _Results(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[dict[str, str]] = []
        self._field: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        if "result__a" in classes:
            link = attributes.get("href") or ""
            # A result links to a redirect, which carries the address as a parameter.
            self.found.append({"title": "", "href": parse_qs(urlsplit(link).query).get("uddg", [link])[0], "body": ""})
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
        results = _Results()
        query_string = urlencode({name: value for name, value in params.items() if value})
        with urlopen(f"{_SEARCH_URL}?{query_string}", timeout=self._timeout) as page:
            results.feed(page.read().decode(errors="replace"))
        return results.found[:max_results]

    def __enter__(self) -> "DDGS":
        return self

    def __exit__(self, *_: object) -> None:
        return None

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"Loupe's DDGS has text, but not {name}")
