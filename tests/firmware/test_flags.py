"""An export gives the same bits under the compilers and flags that users have, or else refuses to build."""

import json
import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest
from builder import Net
from harness import BIN
from layers import VALID, weights_and_bias
from support import STRICT_C, WITHOUT_TOOLS, run, write_task

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
M4 = "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"
M0 = "-mthumb -mcpu=cortex-m0plus -mfloat-abi=soft"
CLANG_ARM = "--target=arm-none-eabi -fshort-enums -isystem /usr/include/newlib"
ARM_LINK = ["-specs=nano.specs", "-specs=rdimon.specs", "-Wl,--section-start=.vectors=0,-z,noexecstack"]
QEMU = [
    "qemu-system-arm",
    "-machine",
    "mps2-an386",
    "-nodefaults",
    "-display",
    "none",
    "-semihosting",
    "-kernel",
]
NATIVE = "-march=native" if platform.machine() == "x86_64" else ""

# A build takes seconds, so flags that cannot hide each other's faults share one.
HOST_BUILDS = [
    f"gcc -Ofast {NATIVE} -funsigned-char -fshort-enums -fsingle-precision-constant",
    "g++ -xc++ -O1 -fPIC",
    f"clang -O2 {NATIVE} -ffp-contract=fast -fassociative-math -fno-signed-zeros -freciprocal-math",
    "clang-19 -O1",
    f"clang-19 -O3 {NATIVE} -ffp-contract=fast",
]
# Each has the compiler, the core, and the flags. QEMU's Cortex-M4 also runs an M0's code.
ARM_BUILDS = [
    ("arm-none-eabi-gcc", M4, "-O0 -fstack-protector-all -fsigned-char"),
    ("arm-none-eabi-gcc", M4, "-Os -fstack-protector-all -fno-omit-frame-pointer -fPIC"),
    ("arm-none-eabi-gcc", M4, "-O1 --coverage -finstrument-functions"),
    ("arm-none-eabi-gcc", M4, "-Ofast -flto -ffp-contract=fast"),
    ("arm-none-eabi-gcc", M4, "-O2 -mno-unaligned-access -DTRAPS_UNALIGNED"),
    ("arm-none-eabi-gcc", M0, "-Os -ffast-math -fstack-protector-all -finstrument-functions"),
    (f"clang-19 {CLANG_ARM}", M4, "-O2 -ffp-contract=fast -fstack-protector-all -finstrument-functions"),
]
DSP_FILES = {
    family: {path.name[3:] for path in HERE.glob(f"../../runtime/{family}/**/*_dsp.c")}
    for family in ("nn", "signal")
}
REFUSED_BUILDS = [
    ("clang -Ofast", "-fno-fast-math"),
    ("clang-19 -O2 -ffast-math", "-fno-fast-math"),
    ("clang-19 -O2 -ffinite-math-only", "-fno-fast-math"),
    *([("gcc -O2 -mfpmath=387", "-mfpmath=sse")] if platform.machine() == "x86_64" else []),
]


def output_of(*command, folder):
    ended = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=600
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def sliding_network():
    net = Net()
    x, levels = net.input((1, 20, 1, 12)), net.levels()
    unpadded = {"padding": VALID, "strideH": 1, "strideW": 1}
    options = {"depthMultiplier": 1, "dilationHFactor": 1, "dilationWFactor": 1, **unpadded}
    constants = weights_and_bias(net, x, levels, (1, 5, 1, 12), 3, gain=1)
    x = net.op("DEPTHWISE_CONV_2D", [x, *constants], (1, 16, 1, 12), "DepthwiseConv2D", levels, **options)
    return net.file(
        net.op(
            "MAX_POOL_2D", [x], (1, 14, 1, 12), "Pool2D", levels, filterHeight=3, filterWidth=1, **unpadded
        )
    )


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """One is all floats, so that no rounding to int8 hides an error. Together they have each fast kernel."""
    folder = tmp_path_factory.mktemp("flags")
    features = ("variance", "skew", "kurtosis", "entropy", "correlation", "centroid", "median", "magnitude")
    settings = '[model]\nbackbone = "gaussian"\ninput = "features"\n[features]\n' + "".join(
        f"{name} = true\n" for name in features
    )
    task = write_task(folder, settings, labels=["normal"])
    task.write_text('kind = "anomaly"\n' + task.read_text().replace("epochs = 8\n", ""))
    run("search", task, "--out", folder / "run", "--trials", 1, "--flash", "64KiB", env=WITHOUT_TOOLS)
    run("export", folder / "run", "--out", folder / "c", env=WITHOUT_TOOLS)
    network = HERE.parent / "tflite/keras/mobile_int8.tflite"
    run(
        "compile",
        network,
        "--board",
        "nucleo-f446re",
        "--name",
        "net",
        "--out",
        folder / "c",
        env=WITHOUT_TOOLS,
    )
    (folder / "wave.tflite").write_bytes(sliding_network())
    flags = ("--board", "nucleo-f446re", "--stream", "--name", "wave", "--out", folder / "c")
    run("compile", folder / "wave.tflite", *flags, env=WITHOUT_TOOLS)
    assert {path.name.split("_", 1)[1] for path in folder.glob("c/*_dsp.c")} >= DSP_FILES["nn"]
    assert len(list(folder.glob("c/model_*_thumb2.c"))) == len(list(HERE.glob("../../runtime/**/*_thumb2.c")))
    return folder / "c"


def printed_on_host(exports, compiler, folder):
    output_of(*compiler.split(), "-c", *exports.glob("*.c"), folder=folder)
    output_of("gcc", "-I", exports, HERE / "exercise.c", *folder.glob("*.o"), "-o", "image", folder=folder)
    return output_of(folder / "image", folder=folder)


@pytest.fixture(scope="module")
def expected(exports, tmp_path_factory):
    printed = printed_on_host(exports, "gcc -O0", tmp_path_factory.mktemp("plain"))
    assert printed.startswith("status 0,")
    return printed


@pytest.mark.parametrize("compiler", HOST_BUILDS)
def test_a_host_build_is_exact(exports, expected, tmp_path, compiler):
    assert printed_on_host(exports, compiler, tmp_path) == expected


@pytest.mark.parametrize(("compiler", "core", "flags"), ARM_BUILDS)
def test_an_arm_build_is_exact(exports, expected, tmp_path, compiler, core, flags):
    output_of(*f"{compiler} {core} {flags}".split(), "-c", *exports.glob("*.c"), folder=tmp_path)
    gcc = ["arm-none-eabi-gcc", *core.split()]
    macros = [flag for flag in flags.split() if flag.startswith("-D")]
    output_of(*gcc, *macros, "-I", exports, "-c", HERE / "exercise.c", HERE / "start_up.c", folder=tmp_path)
    output_of(*gcc, *flags.split(), *ARM_LINK, *tmp_path.glob("*.o"), "-o", "image", folder=tmp_path)
    assert output_of(*QEMU, "image", folder=tmp_path) == expected


@pytest.fixture(scope="module")
def front_ends(tmp_path_factory):
    """Each form of MFCC, random kernels, and a program that runs their self-tests."""
    folder, forms = tmp_path_factory.mktemp("front_ends"), ("floating", "fixed", "packed")
    sound = np.random.default_rng(0).integers(-9000, 9000, 700).tolist()
    request = {
        "signal": sound,
        "shape": [700, 1],
        "counts": True,
        "length": 400,
        "step": 151,
        "export": str(folder),
    }
    request |= {"bands": 23, "coefficients": 13, "mel": True, "rate_hz": 16000, "floor": 1e-8}
    for form in forms:
        text = json.dumps(request | {"name": form, form: True})
        subprocess.run(BIN / "front_end_probe", input=text, text=True, capture_output=True, check=True)
    assert {path.name.split("_", 1)[1] for path in folder.glob("*_dsp.c")} == DSP_FILES["signal"]
    scratch, forms = tmp_path_factory.mktemp("kernels"), (*forms, "bank")
    task = write_task(scratch, '[model]\nbackbone = "ridge"\ninput = "kernels"\n[features]\nkernels = 16\n')
    run("search", task, "--out", scratch / "run", "--trials", 1, env=WITHOUT_TOOLS)
    run("export", scratch / "run", "--name", "bank", "--out", folder, env=WITHOUT_TOOLS)
    includes = "".join(f'#include "{form}.h"\n' for form in forms)
    failures = " + ".join(f"({form}_self_test(workspace) != 0)" for form in forms)
    (folder / "main").mkdir()
    (folder / "main/main.c").write_text(
        f"#include <stdio.h>\n{includes}static uint64_t workspace[1024];\n"
        "void __cyg_profile_func_enter(void) {}\nvoid __cyg_profile_func_exit(void) {}\n"
        "void __gcov_exit(void) {}\n"
        f'int main(void) {{ printf("%d failed", {failures}); return 0; }}\n'
    )
    return folder


@pytest.mark.parametrize(("compiler", "core", "flags"), [*ARM_BUILDS, (f"clang-19 {CLANG_ARM}", M0, "-O2")])
def test_an_arm_build_of_the_front_ends_is_exact(front_ends, tmp_path, compiler, core, flags):
    output_of(
        *f"{compiler} {core} {flags}".split(), *STRICT_C, "-c", *front_ends.glob("*.c"), folder=tmp_path
    )
    gcc = ["arm-none-eabi-gcc", *core.split()]
    output_of(
        *gcc, "-w", "-I", front_ends, "-c", front_ends / "main/main.c", HERE / "start_up.c", folder=tmp_path
    )
    output_of(*gcc, *flags.split(), *ARM_LINK, *tmp_path.glob("*.o"), "-o", "image", folder=tmp_path)
    assert output_of(*QEMU, "image", folder=tmp_path) == "0 failed"


@pytest.mark.parametrize(("compiler", "remedy"), REFUSED_BUILDS)
def test_a_build_that_would_differ_stops_with_its_remedy(exports, compiler, remedy):
    command = [*compiler.split(), "-fsyntax-only", exports / "model_spread_statistics.c"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode != 0 and "#error" in ended.stderr and remedy in ended.stderr
