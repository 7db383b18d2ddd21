"""The page's stand-in for ddgs, on pages written in DuckDuckGo's markup."""

import io

import pytest

from loupe.browser import duckduckgo


def search(monkeypatch: pytest.MonkeyPatch, html: str, status: int = 200) -> list[dict[str, str]]:
    page = type("Page", (io.BytesIO,), {"status": status})(html.encode())
    monkeypatch.setattr(duckduckgo, "urlopen", lambda *_, **__: page)
    return duckduckgo.DDGS().text("tides", max_results=1)


def result(link: str, classes: str = "") -> str:
    return f"""<div class="result {classes}"><h2><a class="result__a" href="{link}">Tides</a></h2>
        <a class="result__snippet">At <b>six</b></a></div>"""


def test_adverts_are_left_out_before_results_are_counted(monkeypatch: pytest.MonkeyPatch) -> None:
    adverts = result("https://shop.test/", "result--ad") + result("//duckduckgo.com/l/?uddg=%2Fy.js%3Fad%3D1")
    found = search(monkeypatch, adverts + result("//duckduckgo.com/l/?uddg=https%3A%2F%2Fport.test%2F"))
    assert found == [{"title": "Tides", "href": "https://port.test/", "body": "At six"}]


def test_only_a_page_that_says_so_has_no_results(monkeypatch: pytest.MonkeyPatch) -> None:
    assert search(monkeypatch, '<div class="no-results"></div>') == []
    with pytest.raises(duckduckgo.DDGSException, match="does not recognise"):
        search(monkeypatch, "<p>Welcome</p>")


@pytest.mark.parametrize(("html", "status"), [("", 202), ('<form id="challenge-form"></form>', 200)])
def test_a_bot_check_is_an_error(monkeypatch: pytest.MonkeyPatch, html: str, status: int) -> None:
    with pytest.raises(duckduckgo.RatelimitException, match="human check"):
        search(monkeypatch, html, status)
