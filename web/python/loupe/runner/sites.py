"""Finds where a function or class, and each of its parameters or members, is written in the source."""

import ast
import linecache
import re
from typing import Any

from loupe.runner import execution, source
from loupe.runner.link import Json


class Layout:
    """The places in one definition. One from outside the source has none, and line 0."""

    def __init__(self, defined: Any) -> None:
        first = _first_line(defined)
        definitions = execution.current().definitions
        self._node = node = definitions.get(first)
        self.line = node.lineno if node else first
        # Each name's declaration, and what ends it.
        self._members: dict[str, tuple[ast.arg | ast.stmt, ast.arg | ast.stmt | ast.expr]] = {}
        if isinstance(node, ast.ClassDef):
            for base in reversed(getattr(defined, "__mro__", ())):
                for member in getattr(definitions.get(_first_line(base)), "body", ()):
                    if isinstance(member, ast.AnnAssign):
                        self._members[ast.unparse(member.target)] = member, member
        elif node:
            args = node.args
            positional = [*args.posonlyargs, *args.args]
            defaults = dict(zip(reversed(positional), reversed(args.defaults), strict=False))
            keyword_defaults = dict(zip(args.kwonlyargs, args.kw_defaults, strict=True))
            for arg in filter(None, (*positional, args.vararg, *args.kwonlyargs, args.kwarg)):
                self._members[arg.arg] = arg, defaults.get(arg) or keyword_defaults.get(arg) or arg

    def site(self, name: str) -> Json | None:
        """The protocol.Site of a parameter or member."""
        if name not in self._members:
            return None
        first, last = self._members[name]
        return {"line": first.lineno, "name": name, "ranges": [_range_of(first, last)]}

    def heading(self) -> Json:
        """Where a function's name and docstring are."""
        if not (node := self._node):
            return {}
        found = {}
        if name := re.search(rb"\bdef\s+([^\s(\[]+)", _line(node.lineno)):
            found["name_at"] = _range(node.lineno, name.start(1), node.lineno, name.end(1))
        if ast.get_docstring(node, clean=False):
            found["doc_at"] = _range_of(node.body[0], node.body[0])
        return found


def _first_line(defined: Any) -> int:
    if code := getattr(defined, "__code__", None):
        return int(code.co_firstlineno) if code.co_filename == source.FILENAME else 0
    if not isinstance(defined, type) or defined.__module__ != "__main__":
        return 0
    named = (line for line, node in execution.current().definitions.items() if node.name == defined.__name__)
    return getattr(defined, "__firstlineno__", 0) or next(named, 0)  # the attribute came with Python 3.13


def _line(number: int) -> bytes:
    return linecache.getline(source.FILENAME, number).removesuffix("\n").encode(errors="replace")


def _range_of(first: ast.arg | ast.stmt, last: ast.arg | ast.stmt | ast.expr) -> Json:
    return _range(first.lineno, first.col_offset, last.end_lineno or last.lineno, last.end_col_offset or 0)


def _range(line: int, offset: int, end_line: int, end_offset: int) -> Json:
    """A protocol.Range. Its columns count from the ends of the lines, whose starts source.parse may have cut."""
    column, end_column = offset - len(_line(line)) - 1, end_offset - len(_line(end_line)) - 1
    return {"line": line, "column": column, "end_line": end_line, "end_column": end_column}
