from typing import Literal, Optional


def book(room: int, slot: Literal["am", "pm"], guests: Optional[list[str]] = None, hours: float = 1.5) -> str:
    # Newer versions of Python take the indentation out of a docstring, and read X | None as Optional[X].
    """Book a room.

Args:
    room: Its number.
    slot: The half of the day.
    guests: Who comes.
    hours: For how long.
"""
    return "booked"
