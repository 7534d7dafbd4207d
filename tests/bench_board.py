"""A board for `--on board`: the real firmware under QEMU, with stand-ins for the flashers."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

SERVER = Path(__file__).parent / "target" / "bench" / "server.py"


class BenchBoard:
    """A nucleo-f446re at 16 MHz, whose cycles are about 1.34 for each instruction."""

    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "board.toml"  # it ends within [runner], so keys or tables may be appended
        self.env = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def command(self, *words):
        return subprocess.check_output([self.folder / "bin" / "bench", *words], text=True).strip()

    def unplug(self, what="board"):
        """Or only its "probe", or its serial "wire"."""
        self.command("unplug", what)

    def replug(self):
        self.command("replug")

    def add_meter(self):
        """A simulated one, which sees 5 mW while the board idles and 35 mW while it computes."""
        command = [sys.executable, "-IS", str(SERVER.with_name("record.py")), "{file}"]
        table = f'[meter]\nkind = "csv"\nvolts = 2.5\nstart_delay = "1ms"\ncommand = {json.dumps(command)}\n'
        self.file.write_text(self.file.read_text() + table)

    def count(self, what):
        """Of "flashes" or "resets" so far."""
        return int(self.command("count", what))


@contextmanager
def bench_board(folder):
    """`folder` is made, and must not hold an earlier bench."""
    board = BenchBoard(Path(folder).absolute())
    board.folder.mkdir(parents=True, exist_ok=True)
    with subprocess.Popen([sys.executable, "-IS", SERVER, board.folder]) as server:
        while not board.file.exists():
            assert server.poll() is None, "the bench did not start"
            time.sleep(0.01)
        try:
            yield board
        finally:
            if server.poll() is None:
                board.command("quit")
