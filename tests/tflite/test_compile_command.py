"""`motesmith compile` and `export --format tflite`, as their users run them."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from builder import Net, micro_outputs, runtime
from support import STRICT_C, WITHOUT_TOOLS, answer, run, write_task

KERAS = Path(__file__).parent / "keras"
MODEL = KERAS / "mobile_int8.tflite"
BOARDS = ["nucleo-f446re", "nucleo-l476rg", "stm32f407vet6", "nucleo-f746zg", "nucleo-l4r5zi"]
BOARDS += ["nucleo-u575zi", "nrf52840", "rp2040", "esp32-c3", "ispu-budget"]
CALLER = """
#include <stdio.h>
#include "model.h"
static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
int main(void) {
  if (model_self_test(workspace) != 0) return 1;
  if (fread(model_input(workspace), sizeof(model_input_t) * MODEL_INPUT_COUNT, 1, stdin) != 1) return 2;
  fwrite(model_run(workspace), sizeof(model_output_t), MODEL_OUTPUT_COUNT, stdout);
  return 0;
}
"""


def run_export(folder, data, compiler="gcc"):
    (folder / "caller.c").write_text(CALLER)
    subprocess.run([compiler, *STRICT_C, *folder.glob("*.c"), "-o", folder / "caller"], check=True)
    return subprocess.check_output(folder / "caller", input=data)


def compiled(model, out, *flags, board="nucleo-l4r5zi"):
    return answer("compile", model, "--board", board, "--out", out, *flags)


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
def test_every_board_runs_the_export_twice_over(tmp_path, board):
    result = compiled(MODEL, tmp_path, board=board)
    assert result["cost_source"] == "emulated"
    assert result["device_matches_host"] and result["qemu"]["passed"]
    assert sum(layer["cycles"] for layer in result["layers"]) == result["cycles"]
    assert max(layer["ram_bytes"] for layer in result["layers"]) < result["ram_bytes"]
    assert sum(layer["flash_bytes"] for layer in result["layers"]) < result["flash_bytes"]


@pytest.mark.slow
@pytest.mark.parametrize("core", ["cortex-m0plus", "cortex-m4", "cortex-m33"])
def test_clang_takes_the_assembly(tmp_path, core):
    compiled(MODEL, tmp_path)
    clang = ["clang", "--target=arm-none-eabi", f"-mcpu={core}", "-isystem", "/usr/include/newlib", *STRICT_C]
    assert subprocess.run([*clang, "-c", *tmp_path.glob("*.c")], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_several_inputs_and_outputs_lie_one_after_another(tmp_path, compiler):
    net = Net()
    a, b = net.input((1, 3, 5)), net.input((1, 5))
    total = net.op("ADD", [a, b], options="Add", levels=net.levels())
    file = net.file(total, net.op("LOGISTIC", [b], levels=(1 / 256, -128)))
    (tmp_path / "two.tflite").write_bytes(file)
    result = compiled(tmp_path / "two.tflite", tmp_path)
    assert [tensor["shape"] for tensor in result["outputs"]] == [[3, 5], [5]]
    header = (tmp_path / "model.h").read_text()
    assert "MODEL_INPUT1_OFFSET 15" in header and "MODEL_OUTPUT1_ZERO_POINT (-128)" in header
    [example] = net.examples(1)
    expected = b"".join(y.tobytes() for y in micro_outputs(file, [example]))
    assert run_export(tmp_path, b"".join(x.tobytes() for x in example), compiler) == expected


def test_a_ram_limit_costs_speed_and_then_is_refused(tmp_path):
    free = compiled(MODEL, tmp_path / "free")
    limit = free["ram_bytes"] * 9 // 10
    tight = compiled(MODEL, tmp_path / "tight", "--ram", f"{limit}B")
    assert tight["ram_bytes"] <= limit and tight["cycles"] > free["cycles"]
    flags = ["--board", "rp2040", "--out", tmp_path / "none", "--ram", "300B"]
    assert "over in RAM" in run("compile", MODEL, *flags, status=3).stderr
    assert not (tmp_path / "none").exists()


def test_a_latency_limit_is_refused_with_the_true_time(tmp_path):
    net = Net()
    x = net.input((1, 400, 100))
    (tmp_path / "slow.tflite").write_bytes(
        net.file(net.op("ADD", [x, x], options="Add", levels=net.levels()))
    )
    result = compiled(tmp_path / "slow.tflite", tmp_path)
    assert result["cycles"] > 1e6
    flags = ["--board", "nucleo-l4r5zi", "--out", tmp_path, "--latency", "1us"]
    assert (
        f"needs {result['latency_ms']:.3g} ms"
        in run("compile", tmp_path / "slow.tflite", *flags, status=3).stderr
    )


@pytest.mark.slow
def test_a_model_too_slow_to_emulate_is_exported_on_estimates(tmp_path):
    net = Net(dtype="float32")
    x, weights = net.input((1, 200, 200)), net.constant(net.values((200, 200)))
    y = net.op("FULLY_CONNECTED", [x, weights, None], (200, 200), "FullyConnected")
    (tmp_path / "slow.tflite").write_bytes(net.file(y))
    result = compiled(tmp_path / "slow.tflite", tmp_path, board="rp2040")
    assert result["cost_source"] == "estimated" and "too long to emulate" in result["warnings"][0]
    assert result["qemu"]["passed"]


def test_the_table_and_the_graphs_need_no_compiler(tmp_path):
    flags = [MODEL, "--board", "nucleo-l4r5zi", "--out", tmp_path, "--dump-ir"]
    without_tools = os.environ | {"PATH": str(tmp_path)}
    ended = run("compile", *flags, env=without_tools)
    assert ended.stdout.split()[:8] == ["Layer", "Last", "step", "Kernel", "Cycles", "Share", "RAM", "Flash"]
    graphs = dict(part.split("\n", 1) for part in ended.stderr.split("== ")[1:])
    assert graphs["import"].count("rearrange(") > graphs["choose_strips"].count("rearrange(")
    estimated, emulated = (
        json.loads(run("compile", *flags, "--json", env=without_tools).stdout),
        compiled(MODEL, tmp_path),
    )
    assert (estimated["cost_source"], estimated["qemu"]["passed"]) == ("estimated", None)
    for cost in ("ram_bytes", "flash_bytes", "cycles"):
        assert 0.5 < estimated[cost] / emulated[cost] < 2


@pytest.mark.parametrize(
    "contents", [b"", b"time,ax\n1,2\n", MODEL.read_bytes()[:900]], ids=["empty", "text", "cut"]
)
def test_a_file_that_is_no_model_is_bad_input(tmp_path, contents):
    (tmp_path / "bad.tflite").write_bytes(contents)
    flags = ["--board", "rp2040", "--out", tmp_path / "out"]
    assert "bad.tflite: " in run("compile", tmp_path / "bad.tflite", *flags, status=2).stderr


def test_a_searched_programs_front_end_and_network_give_its_answers(searched, tmp_path):
    check_tflite_export(searched.run, searched.data, tmp_path)


def test_an_unpadded_tcn_has_a_tflite_form(tmp_path):
    task = write_task(
        tmp_path,
        '[model]\ninput = "raw"\nbackbone = "tcn"\npadding = "none"\nfilters = 8\nkernel = 3\nblocks = 2\n',
    )
    run("search", task, "--out", tmp_path / "run", "--trials", 1, env=WITHOUT_TOOLS)
    check_tflite_export(tmp_path / "run", tmp_path / "data", tmp_path / "c")


def check_tflite_export(study, data, folder):
    result = answer("export", study, "--out", folder, "--format", "tflite")
    assert result["steps_in_c"][-1] == "quantize"
    recording = data / "wave/0.csv"
    window = np.loadtxt(recording, np.float32, delimiter=",", skiprows=1)[:32, 1:]
    features = np.frombuffer(run_export(folder, window.tobytes()), np.int8)
    micro = runtime.Interpreter.from_file(str(folder / "model.tflite"), arena_size=1 << 20)
    micro.set_input(features.reshape(micro.get_input_details(0)["shape"]), 0)
    micro.invoke()
    logits = micro.get_output(0).ravel() * micro.get_output_details(0)["quantization_parameters"]["scales"]
    expected = answer("predict", study, recording)["predictions"][0]["outputs"]
    np.testing.assert_allclose(np.exp(logits) / np.exp(logits).sum(), expected, rtol=1e-4)
