"""load_dotenv, for a .env file in the workspace."""

import os
from pathlib import Path

__all__ = ["load_dotenv"]


def load_dotenv(dotenv_path: str | Path | None = None, override: bool = False) -> bool:
    path = Path(dotenv_path or ".env")
    if not path.is_file():
        return False
    for line in path.read_text().splitlines():
        name, equals, value = (part.strip() for part in line.removeprefix("export ").partition("="))
        if equals and not name.startswith("#") and (override or name not in os.environ):
            os.environ[name] = value.strip("\"'")
    return True
