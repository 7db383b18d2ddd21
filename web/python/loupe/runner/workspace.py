"""Mirrors the page's files in the working directory.

Changes cross whenever control passes between the engine and the user's code, so that open() and os work on an ordinary
file system.
"""

import asyncio
import base64
import os
from pathlib import Path

from loupe.runner.link import EngineError
from loupe.runner.task import Task

ROOT = "/workspace"
MAX_FILE_BYTES = 50 << 20

# For each mirrored file: the page's version of it (None if the page's is not known), and its stamp here.
_versions: dict[str, int | None] = {}
_stamps: dict[str, tuple[int, int]] = {}
_lock = asyncio.Lock()


def _settle(name: str) -> None:
    """Notes a file as mirrored. Its time is set back, since a write within the same millisecond would go unseen."""
    path = Path(ROOT, name)
    status = path.stat()
    os.utime(path, (status.st_atime, status.st_mtime - 1))
    _stamps[name] = _stamp(path)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _forget(name: str) -> None:
    Path(ROOT, name).unlink(missing_ok=True)
    _versions.pop(name, None)
    _stamps.pop(name, None)


def _changed() -> list[str]:
    present = {str(path.relative_to(ROOT)): _stamp(path) for path in Path(ROOT).rglob("*") if path.is_file()}
    return [name for name in sorted({*present, *_stamps}) if present.get(name) != _stamps.get(name)]


def enter() -> None:
    """Makes the workspace the working directory, without the empty folders of an earlier script."""
    os.makedirs(ROOT, exist_ok=True)
    os.chdir(ROOT)
    for folder, _, _ in os.walk(ROOT, topdown=False):
        if folder != ROOT and not os.listdir(folder):
            os.rmdir(folder)


async def pull(task: Task) -> None:
    """Takes over the page's changes, except to files with changes of their own."""
    async with _lock:
        listed = {file["path"]: file for file in await task.ask("list") or [] if file["size"] <= MAX_FILE_BYTES}
        changed = _changed()
        for name in _versions.keys() - listed.keys() - set(changed):
            _forget(name)
        for name, file in listed.items():
            if name in changed or _versions.get(name) == file["version"]:
                continue
            data = base64.b64decode((await task.ask("read", path=name)).get("data", ""))
            path = Path(ROOT, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.is_file() or path.read_bytes() != data:
                path.write_bytes(data)
            _versions[name] = file["version"]
            _settle(name)


async def push(task: Task) -> None:
    """Hands changes to the page. One that the engine refuses is undone by the next pull."""
    async with _lock:
        for name in _changed():
            path = Path(ROOT, name)
            if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
                _forget(name)
                raise OSError(f"{name} is larger than the limit of 50 MB, and was not kept")
            try:
                if path.is_file():
                    _versions[name] = None
                    _settle(name)
                    await task.ask("write", path=name, data=base64.b64encode(path.read_bytes()).decode())
                else:
                    del _versions[name], _stamps[name]
                    await task.ask("remove", path=name)
            except EngineError:
                _forget(name)
