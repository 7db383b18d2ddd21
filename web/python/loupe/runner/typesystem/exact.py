"""JSON whose numbers keep their digits."""

import json
import os
import re
from decimal import Decimal
from typing import Any


class Number(float):
    """A float that was written with other digits than its own, and still shows those."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __repr__(self) -> str:
        return self.digits


def _number(digits: str) -> float:
    return number if repr(number := float(digits)) == digits else Number(digits)


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=_number)


def dumps(plain: Any, **layout: Any) -> str:
    """Takes what plain.to_plain returns. The json module can write a Decimal only as text, so its quotes are cut."""
    mark = os.urandom(8).hex()
    text = json.dumps(plain, allow_nan=False, default=lambda number: mark + Decimal.__str__(number), **layout)
    return re.sub(f'"{mark}([^"]+)"', r"\1", text) if mark in text else text
