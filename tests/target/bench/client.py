"""`client.py FOLDER PROGRAM ARGUMENT...`: the programs that talk to server.py.

The flashers accept only what the real ones would, and report a missing probe in their words.
"""

import json
import os
import socket
import sys


def ask(folder, *request):
    os.chdir(folder)
    with socket.socket(socket.AF_UNIX) as line:
        line.connect("socket")
        line.sendall(json.dumps(request).encode())
        return json.loads(line.recv(65536) or "null")


def openocd(folder, arguments):
    pairs = list(zip(arguments[::2], arguments[1::2], strict=True))
    commands = [value for flag, value in pairs if flag == "-c"]
    scripts = [value for flag, value in pairs if flag == "-f"]
    if not scripts or {flag for flag, _ in pairs} - {"-c", "-f", "-s"} or "gdb_port disabled" not in commands:
        sys.exit(f'invalid command name "{arguments}"')
    match commands[-1].split():
        case ["program", image, "verify", "reset", "exit", "0x8000000"]:
            failed = ask(folder, "flash", os.path.abspath(image))
        case _ if commands[-3:] == ["init", "reset run", "shutdown"]:
            failed = ask(folder, "reset")
        case _:
            sys.exit(f'invalid command name "{commands[-1]}"')
    sys.exit("Error: open failed" if failed else 0)


def pyocd(folder, arguments):
    match arguments:
        case ["load", "--base-address", "0x8000000", image, "--no-wait", "--target", "stm32f446retx"]:
            failed = ask(folder, "flash", os.path.abspath(image))
        case ["reset", "--no-wait", "--target", "stm32f446retx"]:
            failed = ask(folder, "reset")
        case _:
            sys.exit(f"Target type {arguments[-1]} not recognized. Use 'pyocd list --targets' to see them.")
    sys.exit("No connected debug probes" if failed else 0)


if __name__ == "__main__":
    _, folder, program, *arguments = sys.argv
    if arguments == ["--version"]:
        print(f"A stand-in for {program}")
    elif program == "bench":
        print(ask(folder, *arguments))
    else:
        {"openocd": openocd, "pyocd": pyocd}[program](folder, arguments)
