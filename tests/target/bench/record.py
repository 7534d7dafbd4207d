"""A stand-in for an instrument: it saves the trace of the pulses that the bench's board is next asked for."""

import subprocess
import sys
import time

CLOCK_HZ, SAMPLES_IN_PULSE, GAP_S = 16e6, 20, 0.01
IDLE_MA, BUSY_MA = 2, 14

while not (asked := subprocess.check_output(["bin/bench", "pulses"], text=True).split()):
    time.sleep(0.02)
cycles, count = map(int, asked)
step_s = cycles / CLOCK_HZ / SAMPLES_IN_PULSE
gap = [0] * max(round(GAP_S / step_s), 12)
with open(sys.argv[1], "w") as trace:
    trace.write("Timestamp(ms),Current(mA),D0\n")
    for number, marker in enumerate(gap + ([1] * SAMPLES_IN_PULSE + gap) * count):
        trace.write(f"{1e3 * number * step_s:.6f},{BUSY_MA if marker else IDLE_MA},{marker}\n")
