"""Describes an exception by the user's own frames."""

import errno
import sys
import traceback
from types import FrameType

from loupe.runner.source import FILENAME

MAX_FRAMES = 5


def calling_line() -> int:
    """The line of the source from which the caller was reached, or 0."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def _frames(error: BaseException) -> list[tuple[int, str]]:
    """Innermost first."""
    walked = traceback.walk_tb(error.__traceback__)
    return [(line, frame.f_code.co_name) for frame, line in walked if frame.f_code.co_filename == FILENAME][::-1]


def _is_in_source(error: BaseException) -> bool:
    return isinstance(error, SyntaxError) and error.filename == FILENAME


def position(error: BaseException) -> tuple[int, int]:
    """The line and column, each 0 if unknown."""
    if isinstance(error, SyntaxError) and _is_in_source(error):
        return error.lineno or 0, error.offset or 0
    frames = _frames(error)
    return (frames[0][0] if frames else 0), 0


def missing_module(name: str) -> str:
    return (
        f"Loupe has no module {name}, and cannot install one. It offers the standard library, the tool-calling core "
        "of agno, and parts of pydantic, httpx, requests, aiohttp, ddgs and rich"
    )


def summary(error: BaseException) -> str:
    name, text = type(error).__name__, str(error)
    if isinstance(error, SyntaxError) and _is_in_source(error):
        text = error.msg
        if (error.text or "").lstrip().startswith((">>>", "pip ", "!", "$ ")):
            text += "; this line is a prompt or a shell command, not Python"
    elif isinstance(error, ModuleNotFoundError) and error.name:
        text = missing_module(error.name)
    elif name == "ZoneInfoNotFoundError":
        text = "Loupe has no time zone data; use datetime.timezone with an offset"
    elif isinstance(error, MemoryError) and not text:  # the parser's says that the source is too complex
        text = "a runner may use 512 MB"
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        text += "; the limit of a file in the workspace is 50 MB"
    elif isinstance(error, KeyError) and text.endswith(("_KEY'", "_TOKEN'")):
        text += "; the sandbox has no environment variables, and the model's key is set on the page"
    return f"{name}: {text}" if text else name


def explain(error: BaseException) -> str:
    """The summary, followed by the functions that it passed through."""
    places = [f"line {line} in {name}" for line, name in _frames(error) if name != "<module>"]
    places = list(dict.fromkeys(places))[:MAX_FRAMES]
    return summary(error) + (f" ({', called from '.join(places)})" if places else "")
