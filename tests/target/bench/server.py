"""A stand-in for a board on a desk: QEMU's netduinoplus2, behind a pseudo-terminal and a probe.

`server.py FOLDER` fills the folder, and serves until it is told to quit or its parent ends:

    port          the board's serial port, while it is plugged in
    bin/openocd   and bin/pyocd: the flashers
    bin/bench     takes one of Bench's `do_` commands
    board.toml    a board file for it, written last
"""

import contextlib
import json
import os
import random
import re
import select
import shlex
import socket
import subprocess
import sys
import tty
from pathlib import Path

# QEMU has no clock controller, so a PLL never locks there, and 16 MHz needs none.
BOARD_FILE = """base = "nucleo-f446re"
clock_mhz = 16

[runner]
port = "port"
"""

# Time is counted in instructions, so that cycles do not depend on the host's load. The second port is USART2.
QEMU = shlex.split(
    "qemu-system-arm -machine netduinoplus2 -nodefaults -display none -icount shift=3"
    " -chardev stdio,id=line,signal=off -serial null -serial chardev:line"
    " -device loader,file=flash.bin,addr=0x08000000,force-raw=on"
)


class Bench:
    def __init__(self):
        self.qemu = None
        self.terminal = ()
        self.has_probe = self.has_wire = True
        self.noise = 0.0
        self.traffic = bytearray()
        self.random = random.Random(0)
        self.counts = {"flashes": 0, "resets": 0, "damaged": 0}
        self.do_replug()

    def power_off(self):
        if self.qemu:
            self.qemu.kill()
            self.qemu.communicate()
            self.qemu = None

    def boot(self):
        self.power_off()
        if Path("flash.bin").exists():
            self.qemu = subprocess.Popen(QEMU, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            os.set_blocking(self.qemu.stdin.fileno(), False)
            # A chip is up in milliseconds, but QEMU on a busy host may take longer than anyone would wait.
            select.select([self.qemu.stdout], [], [], 20)

    def do_flash(self, path):
        if self.terminal and self.has_probe:
            Path("flash.bin").write_bytes(Path(path).read_bytes())
        return self.do_reset("flashes")

    def do_reset(self, counted="resets"):
        if not (self.terminal and self.has_probe):
            return "no probe"
        self.counts[counted] += 1
        return self.boot()

    def do_unplug(self, what="board"):
        """The whole board, only its probe, or only its serial wire."""
        self.has_probe &= what != "probe"
        self.has_wire &= what != "wire"
        if what == "board" and self.terminal:
            self.power_off()
            os.unlink("port")
            for end in self.terminal:
                os.close(end)
            self.terminal = ()

    def do_replug(self):
        self.has_probe = self.has_wire = True
        if not self.terminal:
            self.terminal = os.openpty()
            tty.setraw(self.terminal[1])
            os.set_blocking(self.terminal[0], False)
            os.symlink(os.ttyname(self.terminal[1]), "port")
            self.boot()

    def do_noise(self, share):
        """This share of the bytes, in each direction, is lost, changed or doubled."""
        self.noise = float(share)

    def do_count(self, name):
        return self.counts[name]

    def do_pulses(self):
        """The cycles and the count of any marked inferences that were asked for since the last call."""
        asked = re.search(rb"m-call-\[(\d+) [^%]*pulse (\d+)%", self.traffic)
        if not asked:
            return ""
        found = b" ".join(asked.groups()).decode()
        self.traffic.clear()
        return found

    def do_quit(self):
        sys.exit()

    def through_wire(self, sent):
        arrived = bytearray()
        for byte in sent if self.has_wire else b"":
            if self.random.random() < self.noise:
                self.counts["damaged"] += 1
                arrived += bytes(
                    self.random.choice([[], [byte ^ 1 << self.random.randrange(8)], [byte, byte]])
                )
            else:
                arrived.append(byte)
        return arrived

    def relay(self, source, destination):
        sent = os.read(source, 4096)
        self.traffic = self.traffic[-4096:] + sent
        if not sent:
            self.power_off()  # QEMU ends when the core locks up
        elif destination is not None:
            # Like a UART, it drops what nobody reads.
            with contextlib.suppress(BlockingIOError, BrokenPipeError):
                os.write(destination, self.through_wire(sent))

    def answer(self, listener):
        with listener.accept()[0] as caller, contextlib.suppress(ConnectionError):
            if request := caller.recv(65536):
                command, *arguments = json.loads(request)
                caller.sendall(json.dumps(getattr(self, "do_" + command)(*arguments)).encode())

    def serve_once(self, listener):
        routes = {}
        if self.terminal:
            routes[self.terminal[0]] = self.qemu.stdin.fileno() if self.qemu else None
        if self.qemu:
            routes[self.qemu.stdout.fileno()] = self.terminal[0]
        ready = select.select([listener, *routes], [], [], 0.5)[0]
        if listener in ready:
            self.answer(listener)
        elif ready:
            self.relay(ready[0], routes[ready[0]])


def write_programs():
    Path("bin").mkdir()
    for name in ("openocd", "pyocd", "bench"):
        words = [sys.executable, "-IS", str(Path(__file__).with_name("client.py")), os.getcwd(), name]
        Path("bin", name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        Path("bin", name).chmod(0o755)


def main():
    parent = os.getppid()
    os.chdir(sys.argv[1])  # a socket's whole path could be too long
    write_programs()
    bench = Bench()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        listener.listen()
        Path("board.part").write_text(BOARD_FILE)
        os.rename("board.part", "board.toml")
        try:
            while os.getppid() == parent:
                bench.serve_once(listener)
        finally:
            bench.do_unplug()


if __name__ == "__main__":
    main()
