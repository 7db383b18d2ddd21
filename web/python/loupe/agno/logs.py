"""agno.utils.log and agno.utils.pprint, as plain text."""

import logging
from collections.abc import AsyncIterable
from typing import Any

from loupe.agno.outputs import RunOutput
from loupe.runner import task

__all__ = [
    "apprint_run_response",
    "log_debug",
    "log_error",
    "log_exception",
    "log_info",
    "log_warning",
    "logger",
    "pprint_run_response",
]

_handler = logging.StreamHandler(task.console())
_handler.setFormatter(logging.Formatter("%(levelname)s %(message)s"))
logger = logging.getLogger("agno")
logger.addHandler(_handler)
logger.setLevel(logging.INFO)
logger.propagate = False

log_debug, log_info, log_warning = logger.debug, logger.info, logger.warning
log_error, log_exception = logger.error, logger.exception


def pprint_run_response(run_response: Any, **_layout: Any) -> None:
    """Prints the answer of a run, or of a stream once it has ended."""
    if isinstance(run_response, RunOutput):
        print(run_response.content or "")
    else:
        print("".join(event.content for event in run_response if event.event.endswith("RunContent")))


async def apprint_run_response(run_response: Any, **_layout: Any) -> None:
    is_stream = isinstance(run_response, AsyncIterable)
    pprint_run_response([event async for event in run_response] if is_stream else run_response)
