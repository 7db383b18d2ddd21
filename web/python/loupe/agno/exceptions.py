"""The exceptions with which a tool or hook steers the run."""

from typing import Any

from loupe.runner import errors
from loupe.runner.execution import unsupported

__all__ = ["AgentRunException", "RetryAgentRun", "StopAgentRun"]


class AgentRunException(Exception):
    def __init__(
        self, exc: object = "", user_message: object = None, agent_message: object = None, **rest: Any
    ) -> None:
        unsupported(type(self).__name__, rest)
        super().__init__("\n".join(str(part) for part in (exc, user_message, agent_message) if part))


class RetryAgentRun(AgentRunException, errors.Retry):
    """Asks the model for another attempt. The message should say what to change."""


class StopAgentRun(AgentRunException, errors.Stop):
    """Ends the run, with the message as its answer."""
