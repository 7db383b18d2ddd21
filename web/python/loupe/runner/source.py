"""Turns pasted text into a syntax tree, with every line where the editor shows it."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator

from loupe.runner.workspace import ROOT

FILENAME = f"{ROOT}/main.py"

_KEY = re.compile(r"\b(sk-[\w-]{20,}|gsk_\w{20,}|xai-\w{20,}|AIza[\w-]{30,}|gh[pousr]_\w{30,}|hf_\w{30,})")
_KEY_SETTING = re.compile(r"""api_?key["'\]]*\s*[=:]\s*["'](?=[^"']*\d)[\w-]{20,}["']""", re.IGNORECASE)


def _without_odd_spaces(code: str) -> str:
    return re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", re.sub("[\u200b\u2060\ufeff]", "", code))


def _without_fences(code: str) -> str:
    return re.sub(r"\A(\s*)```\w*$|^ *```(?=\s*\Z)", lambda fence: fence[1] or "", code, flags=re.MULTILINE)


def _without_line_numbers(code: str) -> str:
    lines = code.strip("\n").split("\n")
    if len(lines) < 2 or not all(line.startswith(str(n)) for n, line in enumerate(lines, 1)):
        return code
    above = code[: len(code) - len(code.lstrip("\n"))]
    return above + "\n".join(line.removeprefix(str(n)) for n, line in enumerate(lines, 1))


_REPAIRS: dict[str, Callable[[str], str]] = {
    "no-break or invisible spaces": _without_odd_spaces,
    "a Markdown fence": _without_fences,
    "line numbers": _without_line_numbers,
    "an indentation common to all lines": textwrap.dedent,
}


def parse(code: str) -> tuple[ast.Module, str, list[str]]:
    """Returns the tree, its text, and what had to be taken out. Code that parses is left as it is."""
    code = code.replace("\r\n", "\n").replace("\r", "\n")
    removed: list[str] = []
    for name, repair in _REPAIRS.items():
        try:
            return ast.parse(code, FILENAME), code, removed
        except SyntaxError:
            repaired = repair(code)
            if re.sub(r"(?m)^[ \t]+$", "", repaired) != re.sub(r"(?m)^[ \t]+$", "", code):  # not just blank lines
                removed.append(name)
            code = repaired
    return ast.parse(code, FILENAME), code, removed


def lines_with_keys(code: str) -> Iterator[int]:
    for number, line in enumerate(code.split("\n"), 1):
        if _KEY.search(line) or _KEY_SETTING.search(line):
            yield number


Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def first_line(definition: Definition) -> int:
    """The line by which Python knows a definition: that of its first decorator."""
    return min(node.lineno for node in (definition, *definition.decorator_list))
