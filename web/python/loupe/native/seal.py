"""Refuses writes, the network and child processes to a script that is only being declared.

It keeps an honest script's top-level code from having effects. It is no sandbox: C code is not audited.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from loupe.runner import execution, host, task

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The events that change files, with the positions of the paths among their arguments.
_CHANGES = {
    **dict.fromkeys(("open", "os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.chmod", "os.chown"), (0,)),
    **dict.fromkeys(("os.utime", "shutil.rmtree", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.link", "os.symlink"), (1,)),
    "os.rename": (0, 1),
}
_OUTWARD = {
    *("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostbyname"),
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.startfile"),
}
_SCRATCH = Path(tempfile.gettempdir()).resolve()


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGES and event not in _OUTWARD:
        return
    script, caller = execution.current(), task.own.get(None)
    # A thread has no task, and may be a tool's while one is running.
    if not script.stops or not all(one.is_script for one in ([caller] if caller else task.running.copy().values())):
        return
    if not _is_harmless(event, arguments):
        script.misled = True
        raise PermissionError(f"{event} is refused while the schema is being read, and works in a run")


def _is_harmless(event: str, arguments: tuple[Any, ...]) -> bool:
    match event, arguments:
        case "open", (_, _, flags) if not flags & _WRITING:
            return True
        case "os.mkdir", (path, *_) if os.path.isdir(path):
            return True
        case "os.remove" | "os.rmdir", _ if sys._getframe(2).f_globals["__name__"] == "shutil" and arguments[1] != -1:
            return True  # a step of an rmtree that was let through
        case "sqlite3.connect", (str(name),) if not name or ":memory:" in name or "mode=ro" in name:
            return True
        case "socket.connect", _:  # on Windows, each event loop connects to itself
            return sys._getframe(2).f_code.co_name.endswith("socketpair")
    return event in _CHANGES and all(_is_scratch(arguments[position]) for position in _CHANGES[event])


def _is_scratch(path: Any) -> bool:
    if isinstance(path, int) or os.fsdecode(path) == os.devnull:  # a descriptor was judged when it was opened
        return True
    place = Path(os.fsdecode(path)).resolve()
    return place.is_relative_to(_SCRATCH) and not place.is_relative_to(Path(host.current.root).resolve())
