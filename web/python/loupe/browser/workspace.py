"""Mirrors the page's files in the working directory.

Changes cross whenever control passes between the engine and the user's code, so that open() and os work on an ordinary
file system.
"""

import asyncio
import base64
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from loupe.runner.link import EngineError
from loupe.runner.task import Task, running

ROOT = "/workspace"
MAX_FILE_BYTES = 50 << 20

# For each mirrored file: the page's version of it (None if the page's is not known), and its stamp here.
_versions: dict[str, int | None] = {}
stamps: dict[str, tuple[int, ...]] = {}
_lock = asyncio.Lock()
# The tasks in which a write may have failed.
_failed: set[int] = set()

# Set by the sandbox: an entry for each file that was refused a write since it last asked. It is the file's inode, or 0
# if the file has been emptied since, and so holds nothing half written.
take_refused: Callable[[], Iterable[int]] = list


def _settle(name: str) -> None:
    """Notes a file as mirrored. Its time is set back, since a write within the same millisecond would go unseen."""
    path = Path(ROOT, name)
    status = path.stat()
    os.utime(path, (status.st_atime, status.st_mtime - 1))
    stamps[name] = _stamp(path)


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _forget(name: str) -> None:
    if Path(ROOT, name).is_file():
        Path(ROOT, name).unlink()
    _versions.pop(name, None)
    stamps.pop(name, None)


def _changed() -> list[str]:
    present = {str(path.relative_to(ROOT)): _stamp(path) for path in Path(ROOT).rglob("*") if path.is_file()}
    return [name for name in sorted({*present, *stamps}) if present.get(name) != stamps.get(name)]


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
    """Hands changes to the page, removals last and only if no write has failed. The next pull undoes the others.

    Raises OSError if it undoes what the user's code takes for done.
    """
    async with _lock:
        if refused := list(take_refused()):
            _note_failure(task)
        undone, accepted = [], True
        for name in sorted(_changed(), key=lambda name: not Path(ROOT, name).is_file()):
            path = Path(ROOT, name)
            status = path.stat() if path.is_file() else None
            try:
                if status and (status.st_size > MAX_FILE_BYTES or status.st_ino in refused):
                    _note_failure(task)
                    if status.st_size or name in _versions:
                        undone.append(f"what was written to {name} is not kept, since it passes the limit of 50 MB")
                elif status:
                    _versions[name] = None
                    _settle(name)
                    await task.ask("write", path=name, data=base64.b64encode(path.read_bytes()).decode())
                    continue
                elif _failed & running.keys():
                    undone.append(f"{name} is not removed, since a write before that failed")
                elif accepted:
                    await task.ask("remove", path=name)
            except EngineError as refusal:
                accepted = False
                if not task.is_script:  # a script's are refused on purpose, while it is declared or replayed
                    _note_failure(task)
                    undone.append(f"the change to {name} is not kept: {refusal}")
            _forget(name)
        if undone:
            raise OSError("; ".join(undone))


def _note_failure(task: Task) -> None:
    """Calls take turns on one file system, so the write may be that of any that is under way."""
    _failed.update(number for number, other in running.items() if other is task or not other.is_script)
