from typing import Literal


def book(room: int, slot: Literal["am", "pm"], guests: list[str] | None = None, hours: float = 1.5) -> str:
    # Not indented, since only newer versions of Python take the indentation out.
    """Book a room.

Args:
    room: Its number.
    slot: The half of the day.
    guests: Who comes.
    hours: For how long.
"""
    return "booked"
