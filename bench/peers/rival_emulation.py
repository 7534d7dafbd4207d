"""Costs a folder of C as Motesmith costs an export: the same flags, start-up code, layout and emulator.

No command takes foreign C, so this follows src/target/firmware_builder.cpp and emulator_protocol.cpp.
"""

import struct
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import msgpack
from harness import BIN, ROOT, output_of
from rival_data import Array
from rival_firmware import C_FLAGS

BOARDS, FLASH_ORIGIN = ROOT / "boards", 0x08000000
MEMORY = f"""MEMORY {{
  FLASH (rx) : ORIGIN = {FLASH_ORIGIN:#x}, LENGTH = 128M
  RAM (w!x) : ORIGIN = 0x20000000, LENGTH = 512M
}}
motesmith_stack_top = ORIGIN(RAM);
"""
MANIFEST = ["input", "run", "reset", "push", "self_test", "fix", "push_block"]
MANIFEST += [f"{x}_bytes" for x in ("workspace", "state", "window", "sample", "output", "result", "fix")]


def link(folder: Path, board: Any) -> Path:
    build = folder / "device"
    build.mkdir()
    (build / "model.c").write_text((folder / "model.c").read_text() + (BOARDS / "harness.c").read_text())
    (build / "start.c").write_text(
        "".join((BOARDS / x).read_text() for x in ("startup.c", "cortex-m/reset.c"))
    )
    (build / "image.ld").write_text(MEMORY + (BOARDS / "image.ld").read_text())
    sources = sorted({file.name: file for file in [*folder.glob("*.c"), *build.glob("*.c")]}.items())
    flags = [*C_FLAGS, f"-I{folder}", "-ffunction-sections", "-fdata-sections", *board["compiler_flags"]]
    flags += ["--specs=nano.specs", "-nostartfiles", "-T", build / "image.ld", "-Wl,--gc-sections,--nmagic"]
    output_of("arm-none-eabi-gcc", *flags, *(file for _, file in sources), "-lm", "-o", build / "image.elf")
    return build / "image.elf"


def read_image(elf: Path) -> tuple[dict[str, Any], int]:
    """The emulator's image, and how much of its flash is the program's."""
    output_of("arm-none-eabi-objcopy", "-O", "binary", elf, elf.with_suffix(".bin"))
    flash = elf.with_suffix(".bin").read_bytes()
    symbols = [
        line.split() for line in output_of("arm-none-eabi-nm", "-S", "--defined-only", elf).splitlines()
    ]
    at = {name.removeprefix("motesmith_"): int(address, 16) for address, *_, name in symbols}
    sized = [symbol for symbol in symbols if len(symbol) == 4]
    sections = output_of("arm-none-eabi-size", "-A", elf).split()
    manifest = struct.unpack_from(f"<{len(MANIFEST)}I", flash, at["manifest"] - FLASH_ORIGIN)
    image = {
        "flash_origin": FLASH_ORIGIN,
        "flash": flash,
        "statics_origin": at["statics"],
        "static_bytes": at["statics_end"] - at["statics"],
        "start": at["start"] | 1,  # nm hides the Thumb bit
        "halt": at["halt"] | 1,
        "manifest": dict(zip(MANIFEST, manifest, strict=True)),
        "functions": [
            (int(start, 16), {"name": name, "bytes": int(size, 16)}) for start, size, _, name in sized
        ],
    }
    return image, len(flash) - int(sections[sections.index(".harness") + 1])


def flash_timing(board: Any) -> dict[str, Any]:
    timing: dict[str, Any] = {"prefetch": False, "shared_cache": False} | board["flash_timing"]
    return timing | {x: {"ways": timing[x]["lines"]} | timing[x] for x in ("code_cache", "data_cache")}


def emulate(folder: Path, board_name: str, windows: Array) -> tuple[dict[str, int], list[bytes]]:
    """The costs, with the slowest window's cycles, and each window's output."""
    board = tomllib.loads((BOARDS / f"{board_name}.toml").read_text())
    image, flash_bytes = read_image(link(folder, board))
    workload = {"stream": b"", "fixes": [], "self_test": False, "cycle_limit": 10**9, "block": 1}
    workload |= {"ram_limit_bytes": None, "flash_limit_bytes": None, "wants_energy": False, "blanks": {}}
    job = {
        "core": board["core"],
        "image": image,
        "flash_timing": flash_timing(board),
        "stack_room_bytes": 1 << 16,
        "workload": workload
        | {"stream_calls_run": True, "windows": [window.tobytes() for window in windows]},
    }
    answer = msgpack.unpackb(subprocess.check_output([BIN / "motesmith-emulator"], input=msgpack.packb(job)))
    assert answer["outcome"] == 0, answer["detail"]
    ram_bytes = image["manifest"]["workspace_bytes"] + image["static_bytes"] + answer["stack_bytes"]
    costs = {"flash_bytes": flash_bytes, "ram_bytes": ram_bytes, "cycles": answer["cycles"]}
    return costs, answer["window_outputs"]
