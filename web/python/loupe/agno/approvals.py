"""@approval, and the records of it that a script can list and resolve through its db."""

import enum
import time
from collections.abc import Callable
from typing import Any

from loupe.agno.outputs import RunOutput
from loupe.agno.pauses import ToolExecution
from loupe.agno.tools import Function
from loupe.runner.link import Json

__all__ = ["ApprovalType", "approval"]


class ApprovalType(enum.StrEnum):
    # Recorded as pending when the run pauses.
    required = "required"
    # Recorded with its decision when the run continues.
    audit = "audit"


def approval(function: Callable[..., Any] | None = None, /, *, type: str = ApprovalType.required) -> Any:
    """Has a tool's pauses recorded. A tool with no pause of its own gets a confirmation."""

    def mark(marked: Callable[..., Any]) -> Function:
        tool = marked if isinstance(marked, Function) else Function(marked)
        vars(tool)["approval_type"] = ApprovalType(type)
        return tool

    if not callable(function) and function is not None:
        raise TypeError(f"@approval takes its type by name, as in @approval(type={function!r})")
    return mark if function is None else mark(function)


class Approvals:
    def __init__(self) -> None:
        self._records: dict[str, Json] = {}

    def note_pause(self, run: RunOutput, call: ToolExecution, kind: str, source: Json) -> None:
        """Opens a record. One for an audit is not listed until its call is decided."""
        record = {
            "id": f"{run.run_id}/{call.tool_call_id}",
            "run_id": run.run_id,
            "session_id": run.session_id,
            "user_id": run.user_id,
            "status": "pending",
            "approval_type": str(kind),
            "tool_name": call.tool_name,
            "tool_args": call.tool_args,
            "context": {"tool_names": [call.tool_name]},
            "resolved_by": None,
            "resolved_at": None,
            "created_at": int(time.time()),
        }
        self._records.setdefault(f"{run.run_id}/{call.tool_call_id}", record | source)

    def reconcile(self, run: RunOutput, call: ToolExecution) -> None:
        """Carries a decision from the call to its audit, or from a resolved record to the call."""
        record = self._records.get(f"{run.run_id}/{call.tool_call_id}")
        if record is None:
            return
        if record["approval_type"] == ApprovalType.audit and call.decision():
            record |= {"status": "rejected" if call.confirmed is False else "approved", "resolved_at": int(time.time())}
        elif record["status"] == "rejected" or (record["status"] == "approved" and call.confirmed is None):
            call.confirmed = record["status"] == "approved"

    def get_approvals(self, limit: int = 100, page: int = 1, **wanted: Any) -> tuple[list[Json], int]:
        """Returns a page of the records that have the wanted values, newest first, and how many there are in all."""
        found = [
            dict(record)
            for record in reversed(self._records.values())
            if (record["approval_type"], record["status"]) != (ApprovalType.audit, "pending")
            if all(value is None or record.get(name) == value for name, value in wanted.items())
        ]
        return found[(page - 1) * limit : page * limit], len(found)

    def get_approval(self, approval_id: str) -> Json | None:
        return next(iter(self.get_approvals(id=approval_id)[0]), None)

    def get_pending_approval_count(self, user_id: str | None = None) -> int:
        return self.get_approvals(status="pending", user_id=user_id)[1]

    def update_approval(self, approval_id: str, expected_status: str | None = None, **changes: Any) -> Json | None:
        """Returns None, and changes nothing, if there is no such record with the expected status."""
        record = self._records.get(approval_id)
        if record is None or expected_status not in (None, record["status"]):
            return None
        record |= changes
        return dict(record)

    def delete_approval(self, approval_id: str) -> bool:
        return self._records.pop(approval_id, None) is not None
