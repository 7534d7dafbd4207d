"""A wake word from plain folders of clips. Its exported C then listens to streams that are mixed here."""

import ctypes
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from harness import Figures, motesmith, output_of, unpack
from numpy.typing import NDArray
from real_speech import RATE, Sound, read_sound, unseen_speech

WORD = "computer"
SNR_DB, FAINT_DB = 10, -24
MIXES = 5  # of each test word, with other noise
LEAD_S, LATEST_S = 2, 1  # An alarm must begin between the word's start and this long after its end.
TASK = f"""
[data]
path = "clips"
noise = "../noise"
[split]
test_files = {json.dumps([f"{WORD}/[c-f]*", "other/unseen-*"])}
[objective]
detect = "{WORD}"
[objective.aims]
false_alarms_per_hour = {{ limit = 0.5 }}
[target]
board = "nrf52840"
ram = "24KiB"
flash = "64KiB"
load = "25%"
"""
LISTENER = """
#include <string.h>
#include "model.h"
int32_t result_count(void) { return MODEL_RESULT_COUNT; }
int32_t window_samples(void) { return MODEL_WINDOW_SAMPLES; }
int32_t stride_samples(void) { return MODEL_STRIDE_SAMPLES; }
void listen(const int16_t *samples, int32_t count, float *results) {
  uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
  model_state_t state;
  model_reset(&state);
  for (int32_t i = 0; i < count; ++i) {
    const float *result = model_push(&state, workspace, &samples[i]);
    if (!result) continue;
    memcpy(results, result, MODEL_RESULT_COUNT * sizeof(float));
    results += MODEL_RESULT_COUNT;
  }
}
"""


class Firmware:
    """The export, built for this machine, and given one sample at a time."""

    def __init__(self, export: Path) -> None:
        source, library = export.parent / "listener.c", export.parent / "listener.so"
        source.write_text(LISTENER)
        flags = ["-std=c99", "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{export}"]
        output_of("cc", *flags, source, *export.glob("*.c"), "-o", library)
        self.library = ctypes.CDLL(str(library))
        self.window, self.stride = self.library.window_samples(), self.library.stride_samples()
        self.column = int(re.findall(r"MODEL_RULE_\w+ (\d+)", (export / "model.h").read_text())[0])

    def results(self, sound: Sound) -> NDArray[np.float32]:
        counts = np.clip(np.rint(sound * 32768), -32768, 32767).astype(np.int16)
        rows = max((len(counts) - self.window) // self.stride + 1, 0)
        results = np.zeros((rows, self.library.result_count()), np.float32)
        self.library.listen(
            counts.ctypes.data_as(ctypes.c_void_p), len(counts), results.ctypes.data_as(ctypes.c_void_p)
        )
        return results

    def alarms(self, sound: Sound) -> list[int]:
        """The samples at which the alarm turns on."""
        starts = np.diff(self.results(sound)[:, self.column], prepend=0) > 0
        return [self.window + int(result) * self.stride for result in np.flatnonzero(starts)]


def word_span(clip: Sound) -> tuple[int, int]:
    """From the first frame of 20 ms that is within 20 dB of the loudest to the last."""
    frame = RATE // 50
    powers = np.var(clip[: len(clip) // frame * frame].reshape(-1, frame), axis=1)
    loud = np.flatnonzero(powers > powers.max() / 100)
    return int(loud[0]) * frame, (int(loud[-1]) + 1) * frame


def noise_under(sound: Sound, samples: int, noise: Sound, random: np.random.Generator) -> Sound:
    part = np.resize(np.roll(noise, random.integers(len(noise))), samples)
    return part * np.float32(sound.std() / part.std() * 10 ** (-SNR_DB / 20))


def word_streams(words: list[Sound], noises: list[Sound]) -> Iterator[tuple[Sound, int, int]]:
    """Each word in noise, with the samples between which an alarm for it counts."""
    random = np.random.default_rng(0)
    for clip in words * MIXES:
        first, end = word_span(clip)
        lead = LEAD_S * RATE + int(random.integers(RATE))
        stream = np.pad(clip, (lead, LATEST_S * RATE))
        stream += noise_under(clip[first:end], len(stream), noises[random.integers(len(noises))], random)
        yield stream, lead + first, lead + end + LATEST_S * RATE


def background_streams(speech: Iterable[Sound], noises: list[Sound]) -> Iterator[Sound]:
    """The speech, with noise under every second minute of it, and then the noise alone."""
    random = np.random.default_rng(0)
    for sound in speech:
        for start in range(60 * RATE, len(sound), 120 * RATE):
            part = sound[start : start + 60 * RATE]
            part += noise_under(part, len(part), noises[random.integers(len(noises))], random)
        yield sound
    yield np.concatenate(noises)


def link(files: Iterable[Path], folder: Path, prefix: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        os.link(file, folder / (prefix + file.name))


def measure(full: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = unpack("wake_words", folder)
        link(data.glob(f"keyword/{WORD}/*"), folder / "clips" / WORD)
        link([*data.glob("speech/train-clean-100/*"), *data.glob("other_word/*/*")], folder / "clips/other")
        link(data.glob("speech/test-other/*"), folder / "clips/other", "unseen-")
        link([*data.glob("noise/speech_commands/*"), *data.glob("noise/esc10/*/[1-4]-*")], folder / "noise")
        (folder / "task.toml").write_text(TASK)
        words = [read_sound(file) for file in sorted(data.glob(f"keyword/{WORD}/[c-f]*"))]
        noises = [read_sound(file) for file in sorted(data.glob("noise/esc10/*/5-*"))]
        figures: Figures = {}
        for seed in range(3 if full else 1):
            run = folder / f"run{seed}"
            search = motesmith("search", folder / "task.toml", "--time", "10m", "--seed", seed, "--out", run)
            best = search["best"]
            print(best["params"], best["rules"], sep="\n", file=sys.stderr)
            firmware = Firmware(run / "export")

            def missed(gain_db: float, firmware: Firmware = firmware) -> float:
                gain = np.float32(10 ** (gain_db / 20))
                found = [
                    any(first <= alarm <= last for alarm in firmware.alarms(gain * stream))
                    for stream, first, last in word_streams(words, noises)
                ]
                return 1 - sum(found) / len(found)

            english = np.concatenate([read_sound(file) for file in sorted(data.glob("speech/test-other/*"))])
            streams = list(background_streams([english, *unseen_speech(WORD)], noises))
            with ThreadPoolExecutor() as pool:
                alarms = sum(map(len, pool.map(firmware.alarms, streams)))
            hours = sum(map(len, streams)) / RATE / 3600
            own = {
                "missed": missed(0),
                "missed_when_faint": missed(FAINT_DB),
                "false_alarms_per_hour": alarms / hours,
                "false_alarms": alarms,
                "hours": hours,
                "words": len(words),
                "trials": len(search["trials"]),
                "validation_recall": best["score"],
                "ram_kib": best["ram_bytes"] / 1024,
                "flash_kib": best["flash_bytes"] / 1024,
                "cpu_load": best["cpu_load"],
            }
            figures |= {f"seed_{seed}_{name}" if seed else name: value for name, value in own.items()}
    return figures
