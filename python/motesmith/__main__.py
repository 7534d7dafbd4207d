"""The `motesmith` command: this process becomes the package's own program."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # --cluster then finds the Dask of this environment.
    os.environ.setdefault("MOTESMITH_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = str(Path(__file__).parent / "bin" / "motesmith")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
