"""python -m loupe [FILE]: the runner in the user's own interpreter, with one message a line on stdin and stdout.

FILE is where the code came from. It is not read.
"""

import os
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Loupe needs Python 3.11 or later, and " + sys.executable + " is " + sys.version.split()[0])

# A file such as queue.py in the workspace must not stand in for a module that the runner imports.
sys.path[:] = [folder for folder in sys.path if folder != os.getcwd()]

from loupe.native import main  # noqa: E402

main.serve(*sys.argv[1:])
