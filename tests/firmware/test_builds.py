"""Exports in their build systems. docs/export.md says which parts here are stand-ins."""

import re
import shutil
import subprocess
from pathlib import Path

import kconfiglib
import pytest
import yaml
from support import STRICT_C, WITHOUT_TOOLS, answer, run

HERE = Path(__file__).parent
M4 = "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"
START_UP = f'--specs=rdimon.specs -Wl,--section-start=.vectors=0 "{HERE / "start_up.c"}"'
MODELS = {"left": "cmake", "right": "cmake", "sketched": "arduino", "yes": "zephyr"}
# Each model runs after each other has left its bytes in the one workspace.
SHARING = """#include <stdio.h>
#include "left.h"
#include "right.h"
#include "sketched.h"
#include "yes.h"
static union {
  uint64_t a[LEFT_WORKSPACE_BYTES / 8], b[RIGHT_WORKSPACE_BYTES / 8];
  uint64_t c[SKETCHED_WORKSPACE_BYTES / 8], d[YES_WORKSPACE_BYTES / 8];
} memory;
int main(void) {
  int (*const tests[])(void *) = {left_self_test, right_self_test, sketched_self_test, yes_self_test};
  for (int i = 0; i < 16; ++i) {
    if (tests[i / 4](&memory) != 0 || tests[i % 4](&memory) != 0) return 1;
  }
  puts(left_labels[2]);
  return 0;
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.13)
project(firmware C)
add_subdirectory(${EXPORTS}/left left)
add_subdirectory(${EXPORTS}/right right)
file(GLOB others ${EXPORTS}/*/src/*.c)
add_executable(firmware main.c ${others})
target_include_directories(firmware PRIVATE ${EXPORTS}/sketched/src ${EXPORTS}/yes/src)
target_link_libraries(firmware PRIVATE motesmith::left motesmith::right)
"""


def output_of(*command):
    ended = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=600)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def under_qemu(image):
    machine = ["-machine", "mps2-an386", "-nodefaults", "-display", "none", "-semihosting"]
    return output_of("qemu-system-arm", *machine, "-kernel", image)


def cmake_build(source, build, *settings):
    output_of("cmake", "-G", "Ninja", "-S", source, "-B", build, *settings)
    output_of("cmake", "--build", build, "-j1")


@pytest.fixture(scope="module")
def exports(searched, tmp_path_factory):
    """`right` is an imported model, so that the programs differ."""
    folder = tmp_path_factory.mktemp("a sketchbook")
    imported = ["compile", HERE.parent / "tflite/keras/tcn_int8.tflite", "--board", "nucleo-f446re"]
    for name, form in MODELS.items():
        source = imported if name == "right" else ["export", searched.run]
        run(*source, "--format", form, "--name", name, "--out", folder / name, env=WITHOUT_TOOLS)
    return folder


@pytest.fixture(scope="module")
def demo_lines(searched, tmp_path_factory):
    """What a second of zeros at 50 Hz should print: windows end at samples 32 and 48."""
    zeros = tmp_path_factory.mktemp("zeros") / "zeros.csv"
    zeros.write_text("time_s,ax,ay,az\n" + "".join(f"{row / 50},0,0,0\n" for row in range(50)))
    found = answer("predict", searched.run, zeros)
    assert len(found["predictions"]) == 2
    return ["self-test passed"] + [
        "".join(f"{label}={p:.3f} " for label, p in zip(found["labels"], window["outputs"], strict=True))
        for window in found["predictions"]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["host", "cortex-m4"])
def test_models_of_every_format_share_an_image_and_a_workspace(exports, tmp_path, target):
    (tmp_path / "main.c").write_text(SHARING)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    flags, settings = " ".join(STRICT_C), [f"-DEXPORTS={exports}"]
    if target != "host":
        flags += f" {M4}"
        settings += ["-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER=arm-none-eabi-gcc"]
        settings += [f"-DCMAKE_EXE_LINKER_FLAGS={START_UP}"]
    cmake_build(tmp_path, tmp_path / "build", f"-DCMAKE_C_FLAGS={flags}", *settings)
    assert (output_of if target == "host" else under_qemu)(tmp_path / "build/firmware") == "wave\n"


def test_the_arduino_library_follows_the_specification(exports):
    library = exports / "sketched"
    lines = (library / "library.properties").read_text().splitlines()
    fields = dict(line.split("=", 1) for line in lines if not line.startswith("#"))
    required = ["name", "version", "author", "maintainer", "sentence", "paragraph", "category", "url"]
    assert all(fields[key] for key in required)
    assert fields["name"] == "sketched" and re.fullmatch(r"\d+\.\d+\.\d+", fields["version"])
    assert {"avr", "megaavr", "*"}.isdisjoint(fields["architectures"].split(","))
    assert (library / "src" / fields["includes"]).is_file()
    [sketch] = library.glob("examples/*/*.ino")
    assert sketch.stem == sketch.parent.name


@pytest.mark.slow
def test_arduino_builder_builds_the_sketch(exports, demo_lines, tmp_path):
    shutil.copytree(HERE / "arduino", tmp_path / "hardware/tests/arm")
    shutil.copytree(exports / "sketched", tmp_path / "libraries/sketched")
    (tmp_path / "build").mkdir()
    output_of(
        "arduino-builder",
        *["-hardware", "/usr/share/arduino-builder", "-hardware", tmp_path / "hardware", "-tools", tmp_path],
        *["-libraries", tmp_path / "libraries", "-fqbn", "tests:arm:m4", "-build-path", tmp_path / "build"],
        *["-prefs", f"target_flags={M4}", "-prefs", f"start_up={START_UP}"],
        tmp_path / "libraries/sketched/examples/sketched_demo/sketched_demo.ino",
    )
    assert under_qemu(tmp_path / "build/image.elf").splitlines() == demo_lines


def test_a_core_with_a_16_bit_int_is_refused(exports):
    avr = ["clang", "--target=avr", "-mmcu=atmega2560", "-ffreestanding", "-fsyntax-only"]
    ended = subprocess.run([*avr, exports / "sketched/src/sketched.h"], capture_output=True, text=True)
    assert ended.returncode != 0 and "needs a 32-bit int" in ended.stderr


def test_the_zephyr_module_follows_the_specification(exports):
    module = exports / "yes"
    described = yaml.safe_load((module / "zephyr/module.yml").read_text())
    assert described.keys() == {"name", "build", "samples"} and described["name"] == "motesmith_yes"
    assert (module / described["build"]["cmake"] / "CMakeLists.txt").is_file()
    [sample] = (module / described["samples"][0]).iterdir()
    assert yaml.safe_load((sample / "sample.yaml").read_text())["sample"] == {"name": "yes_demo"}

    settings = kconfiglib.Kconfig(str(module / described["build"]["kconfig"]))
    assert settings.syms["MOTESMITH_YES"].str_value == "n"
    settings.load_config(str(sample / "prj.conf"))
    assert settings.syms["MOTESMITH_YES"].str_value == "y" and not settings.warnings


def test_the_zephyr_sample_runs_on_stand_ins(exports, demo_lines, tmp_path):
    cmake_build(exports / "yes/samples/yes_demo", tmp_path, f"-DZephyr_DIR={HERE / 'zephyr'}")
    assert output_of(tmp_path / "app").splitlines() == demo_lines


@pytest.mark.parametrize(
    ("setting", "level"),
    [("-DNOTHING=", "-O2"), ("-DCMAKE_C_FLAGS=-Os", "-Os"), ("-DCMAKE_BUILD_TYPE=Debug", None)],
)
def test_the_cmake_library_is_optimised_unless_the_project_chooses(exports, tmp_path, setting, level):
    output_of("cmake", "-S", exports / "left", "-B", tmp_path, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", setting)
    commands = (tmp_path / "compile_commands.json").read_text()
    assert set(re.findall(r" (-O\w)", commands)) == {level} - {None}
