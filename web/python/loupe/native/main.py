"""Speaks the protocol over the standard streams, which the user's code never gets to see."""

import os
import signal
import sys
import threading
import time
from typing import BinaryIO

from loupe import adapters
from loupe.native import seal
from loupe.native.host import Interpreter
from loupe.runner import server
from loupe.runner.typesystem import exact

# How long the user's code gets to unwind and to close its files.
_EXIT_SECONDS = 2


def serve(file: str = "") -> None:
    """Serves until stdin closes."""
    with open(os.devnull) as nothing:
        incoming, outgoing = open(os.dup(0), "rb"), os.dup(1)  # noqa: SIM115
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)  # what C code and child processes print
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_stop_capturing)
    signal.signal(signal.SIGINT, lambda *_: None)  # the terminal's Ctrl-C is for the engine, which cancels

    interpreter = Interpreter(outgoing, file)
    server.prepare(interpreter, adapters.discover())
    sys.addaudithook(seal.audit)
    threading.Thread(target=_listen, args=(incoming, interpreter), daemon=True).start()
    interpreter.serve()


def _listen(incoming: BinaryIO, interpreter: Interpreter) -> None:
    try:
        for line in filter(bytes.strip, incoming):
            interpreter.loop.call_soon_threadsafe(server.receive, exact.loads(line))
    except ValueError as error:
        print(f"loupe: the engine sent a message that cannot be read: {error}", file=sys.__stderr__, flush=True)
        os._exit(2)
    _stop_capturing()
    interpreter.close()
    time.sleep(_EXIT_SECONDS)
    os._exit(0)


def _stop_capturing() -> None:
    sys.stdout = sys.stderr = sys.__stderr__
