"""How much memory a command takes."""

import subprocess
import sys

from support import command


def peak_bytes(*arguments):
    """The most memory that the command or one of its own children had."""
    watch = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL)\n"
    watch += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return 1024 * int(subprocess.check_output([sys.executable, "-ISc", watch, *command(*arguments)]))
