"""rich as plain text. Options of style and layout are accepted, and the trace shows none of them."""

import builtins
import contextlib
import json
import pprint as standard_pprint
import re
from typing import Any

__all__ = ["JSON", "Confirm", "Console", "IntPrompt", "Markdown", "Panel", "Prompt", "Table", "Text", "pprint", "print"]

_STYLE = r"(?:bold|dim|italic|underline|on|b|i|u|(?:bright_)?(?:red|green|yellow|blue|magenta|cyan|white|black))"
_MARKUP = re.compile(rf"\[(?:/|/?{_STYLE}(?: {_STYLE})*)\]")


def _plain(item: object) -> str:
    return _MARKUP.sub("", str(item))


def print(*items: object, sep: str = " ", end: str = "\n", **_style: Any) -> None:
    builtins.print(*map(_plain, items), sep=sep, end=end)


def pprint(item: object, **_style: Any) -> None:
    standard_pprint.pprint(item, sort_dicts=False)


class Text:
    def __init__(self, text: object = "", *_: object, title: str | None = None, **_style: Any) -> None:
        self._text = f"{title}\n{text}" if title else str(text)

    def __str__(self) -> str:
        return self._text


Markdown = Panel = Text


class JSON(Text):
    def __init__(self, text: str, **_style: Any) -> None:
        super().__init__(json.dumps(json.loads(text), indent=2, ensure_ascii=False))


class Table:
    def __init__(self, *headers: str, title: str | None = None, **_style: Any) -> None:
        self._title, self._headers = title, list(headers)
        self._rows: list[list[str]] = []

    def add_column(self, header: str = "", **_style: Any) -> None:
        self._headers.append(header)

    def add_row(self, *cells: object, **_style: Any) -> None:
        self._rows.append([str(cell) for cell in cells])

    def __str__(self) -> str:
        return "\n".join(filter(None, [self._title, *map(" | ".join, [self._headers, *self._rows])]))


class Console:
    def __init__(self, **_style: Any) -> None:
        self.print = self.log = self.rule = print

    def input(self, prompt: object = "", **_style: Any) -> str:
        return input(_plain(prompt))

    def status(self, *_: object, **_style: Any) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()


class Prompt:
    @classmethod
    def ask(cls, prompt: object = "", *, choices: list[str] | None = None, default: Any = None, **_style: Any) -> Any:
        """Asks until the answer is one of the choices."""
        hints = (f" [{'/'.join(choices)}]" if choices else "") + ("" if default is None else f" ({default})")
        while True:
            answer = input(f"{_plain(prompt)}{hints}: ").strip()
            if not answer and default is not None:
                return default
            if not choices or answer in choices:
                with contextlib.suppress(ValueError):
                    return cls._read(answer)

    @staticmethod
    def _read(answer: str) -> Any:
        return answer


class IntPrompt(Prompt):
    @staticmethod
    def _read(answer: str) -> Any:
        return int(answer)


class Confirm:
    @staticmethod
    def ask(prompt: object = "", *, default: bool | None = None, **_style: Any) -> bool:
        return bool(Prompt.ask(prompt, choices=["y", "n"], default=None if default is None else "ny"[default]) == "y")
