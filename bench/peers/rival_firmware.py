"""A peer's whole program in C, from a window of floats to a label, and its build for the host."""

import ctypes
import shutil
from dataclasses import dataclass
from pathlib import Path

import emlearn
import numpy as np
from harness import output_of
from rival_data import Array

# Each channel has 10 statistics, this many bands, and the means of this many frames.
BANDS, FRAMES = 16, 32
# emlearn's FFT needs M_PI, which C99 lacks.
C_FLAGS = ["-std=c99", "-O2", "-D_DEFAULT_SOURCE", f"-I{emlearn.includedir}"]


@dataclass(frozen=True)
class Scaling:
    """A gain and an offset for each feature or channel, and a limit on the size of the result."""

    gains: Array
    offsets: Array
    limit: float = 5

    @staticmethod
    def standardising(x: Array) -> "Scaling":
        rows = x.reshape(-1, x.shape[-1]).astype(float)
        gains = 1 / (rows.std(0) + 1e-9)
        return Scaling(gains.astype(np.float32), (-rows.mean(0) * gains).astype(np.float32))

    def to_levels(self, scale: float) -> "Scaling":
        """For integers that are each worth `scale`."""
        return Scaling(self.gains / scale, self.offsets / scale, self.limit / scale)

    def __call__(self, x: Array) -> Array:
        return np.asarray((x * self.gains + self.offsets).clip(-self.limit, self.limit), np.float32)


def c_array(name: str, values: Array) -> str:
    return f"static const float {name}[] = {{{', '.join(f'{x:.9e}f' for x in values)}}};\n"


def feature_count(windows: Array) -> int:
    return int(windows.shape[2]) * (10 + BANDS + FRAMES)


def write_features(folder: Path, windows: Array) -> None:
    folder.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("rival_features.c"), folder)
    fft_samples = 2 ** int(np.log2(windows.shape[1]))
    angles = 2 * np.pi * np.arange(fft_samples // 2) / fft_samples
    sizes = {"SAMPLES": windows.shape[1], "CHANNELS": windows.shape[2], "FFT_SAMPLES": fft_samples}
    sizes |= {"BANDS": BANDS, "FRAMES": FRAMES}
    (folder / "window.h").write_text(
        "".join(f"#define {name} {size}\n" for name, size in sizes.items())
        + c_array("fft_sines", np.sin(angles))
        + c_array("fft_cosines", np.cos(angles))
    )


def write_program(
    folder: Path, windows: Array, scaling: Scaling, *, declarations: str, c_type: str, buffer: str, label: str
) -> None:
    """`buffer` is the C of a place for the model's scaled input, and `label` classifies that `input`."""
    write_features(folder, windows)
    width = len(scaling.gains)
    on_features = width == feature_count(windows)
    (folder / "model.h").write_text(f"""#pragma once
#include <stdint.h>
#define MODEL_INPUT_COUNT {windows[0].size}
#define MODEL_OUTPUT_COUNT 1
#define MODEL_WORKSPACE_BYTES {windows[0].nbytes}
typedef float model_input_t;
typedef int32_t model_output_t;
""")
    features = f"float features[{width}]; extract_features(x, features); x = features;"
    rounding = "" if c_type == "float" else " + (value < 0 ? -0.5f : 0.5f)"
    (folder / "model.c").write_text(f"""#include "model.h"
{declarations}
void extract_features(const float* window, float* out);
{c_array("gains", scaling.gains)}{c_array("offsets", scaling.offsets)}
model_input_t* model_input(void* workspace) {{ return workspace; }}

const model_output_t* model_run(void* workspace) {{
  const float* x = workspace;
  {features if on_features else ""}
  {c_type}* const input = {buffer};
  for (int row = 0; row < {width if on_features else windows[0].size}; row += {width}) {{
    for (int i = 0; i < {width}; ++i) {{
      float value = x[row + i] * gains[i] + offsets[i];
      if (value < -{scaling.limit:e}f) value = -{scaling.limit:e}f;
      if (value > {scaling.limit:e}f) value = {scaling.limit:e}f;
      input[row + i] = ({c_type})(value{rounding});
    }}
  }}
  static model_output_t label;
  label = {label};
  return &label;
}}
""")


def host_library(folder: Path) -> ctypes.CDLL:
    output_of("cc", *C_FLAGS, "-shared", "-fPIC", *folder.glob("*.c"), "-lm", "-o", folder / "host.so")
    return ctypes.CDLL(str(folder / "host.so"))


def features_of(windows: Array, folder: Path) -> Array:
    write_features(folder, windows)
    library, features = host_library(folder), np.zeros((len(windows), feature_count(windows)), np.float32)
    for window, row in zip(windows, features, strict=True):
        library.extract_features(window.ctypes, row.ctypes)
    return features


def host_labels(folder: Path, windows: Array) -> Array:
    run = host_library(folder).model_run
    run.restype = ctypes.POINTER(ctypes.c_int32)
    return np.array([run(window.ctypes)[0] for window in windows])
