"""Knowledge: files of the workspace that the agent can search."""

import os
from typing import Any

from loupe.agno.options import Options
from loupe.runner import host

__all__ = ["Knowledge", "TextKnowledgeBase"]

_OPTIONS = Options(guards="include exclude exclude_files formats")


class Knowledge:
    def __init__(self, path: Any = None, name: str | None = None, description: str | None = None, **rest: Any) -> None:
        _OPTIONS.accept(type(self).__name__, rest, takes_any=True)
        self.name, self.description = name, description
        self.paths = paths_of(path)

    def insert(self, path: Any = None, **rest: Any) -> None:
        _OPTIONS.accept("Knowledge.insert", rest, takes_any=True)
        self.paths += paths_of(path)

    add_content = insert

    def load(self, **_: Any) -> None:
        """Has nothing to do: the files are indexed by the first search."""


class TextKnowledgeBase(Knowledge):
    pass


def paths_of(knowledge: Any) -> list[str]:
    """The workspace's names for a Knowledge, a path, or a list of either."""
    if knowledge is None:
        return []
    if isinstance(knowledge, Knowledge):
        return knowledge.paths
    if isinstance(knowledge, list | tuple):
        return [path for item in knowledge for path in paths_of(item)]
    return [os.path.relpath(knowledge, host.current.root)]
