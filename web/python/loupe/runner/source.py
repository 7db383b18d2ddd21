"""Turns pasted text into a syntax tree, with every line where the editor shows it."""

import ast
import re
import textwrap
from collections.abc import Callable

# No file's name, since the workspace may have a main.py of its own.
FILENAME = "<source>"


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


Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def first_line(definition: Definition) -> int:
    """The line by which Python knows a definition: that of its first decorator."""
    return min(node.lineno for node in (definition, *definition.decorator_list))


class Names:
    """Where the source sets and reads the names of options."""

    def __init__(self, tree: ast.Module) -> None:
        self._set_at: dict[object, list[int]] = {}
        self._read_of: dict[str, set[str]] = {}
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Load()):
                    self._read_of.setdefault(name, set()).add(getattr(node.value, "id", ""))
                case (
                    ast.keyword(arg=key)
                    | ast.Attribute(attr=key)
                    | ast.Constant(value=key)
                    | ast.Name(key, ast.Store())
                ):
                    self._set_at.setdefault(key, []).append(node.lineno)

    def line_of(self, name: str, after: int = 0) -> int:
        """The first line from `after` on that sets it, or else the last before that, or 0."""
        lines = self._set_at.get(name, [0])
        return min((line for line in lines if line >= after), default=max(lines))

    def reads(self, attribute: str, of: str | None = None) -> bool:
        holders = self._read_of.get(attribute, ())
        return of in holders if of else bool(holders)
