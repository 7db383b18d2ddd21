"""The exceptions that steer a run, and how any other is described: by the user's own frames."""

import sys
import traceback
from types import FrameType

from loupe.runner import host
from loupe.runner.source import FILENAME

MAX_FRAMES = 5


class Retry(Exception):
    """Asks the model for another attempt."""


class Stop(Exception):
    """Ends the run, with the message as its answer."""


class CallFailed(Exception):
    """A failure whose message is all that there is to tell: one that did not begin as a Python exception here."""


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


def summary(error: BaseException) -> str:
    name, text = type(error).__name__, host.current.explain(error)
    if isinstance(error, SyntaxError) and _is_in_source(error):
        text = error.msg
        if (error.text or "").lstrip().startswith((">>>", "pip ", "!", "$ ")):
            text += "; this line is a prompt or a shell command, not Python"
    return f"{name}: {text}" if text else name


def explain(error: BaseException) -> str:
    """The summary, followed by the functions that it passed through."""
    places = [f"line {line} in {name}" for line, name in _frames(error) if name != "<module>"]
    places = list(dict.fromkeys(places))[:MAX_FRAMES]
    return summary(error) + (f" ({', called from '.join(places)})" if places else "")
