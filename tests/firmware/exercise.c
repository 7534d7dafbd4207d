/* Runs three exports on seeded inputs, and prints a hash of all their outputs. It is built without the flags
 * that are being tried. `net` is an imported int8 network, `wave` is one that slides, and `model` streams
 * floats through many features.
 */
#include <stdio.h>
#include <string.h>

#include "model.h"
#include "net.h"
#include "wave.h"

static uint64_t workspace[(MODEL_WORKSPACE_BYTES + NET_WORKSPACE_BYTES + WAVE_WORKSPACE_BYTES) / 8];
static wave_state_t wave;
static model_state_t state;
static uint32_t hash = 2166136261u, seed = 1;

static void absorb(const void* values, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const uint8_t*)values)[i]) * 16777619u;
}

static int32_t draw(void) { return (int32_t)(seed = seed * 1664525u + 1013904223u) >> 24; }

/* What -finstrument-functions calls. Like any function, these may change the argument registers. */
static volatile uintptr_t traced;
void __cyg_profile_func_enter(void* function, void* site) { traced += (uintptr_t)function ^ (uintptr_t)site; }
void __cyg_profile_func_exit(void* function, void* site) { traced -= (uintptr_t)function ^ (uintptr_t)site; }

/* A bare-metal libgcov lacks what --coverage calls at the end. */
#ifdef __arm__
void __gcov_exit(void) {}
#endif

/* The Cortex-M's UNALIGN_TRP bit. */
static void trap_unaligned(int traps) {
#ifdef TRAPS_UNALIGNED
  volatile uint32_t* control = (volatile uint32_t*)0xE000ED14u;
  *control = traps ? *control | 8u : *control & ~8u;
#endif
  (void)traps;
}

static int exercise(void) {
  if (model_self_test(workspace) != 0 || net_self_test(workspace) != 0) return 1;
  for (int offset = 1; offset < 8; ++offset) {
    if (model_self_test((char*)workspace + offset) != MODEL_BAD_WORKSPACE) return 2;
  }
  for (int turn = 0; turn < 8; ++turn) {
    for (int i = 0; i < NET_INPUT_COUNT; ++i) net_input(workspace)[i] = (net_input_t)(draw() >> turn / 2);
    absorb(net_run(workspace), NET_OUTPUT_COUNT * sizeof(net_output_t));
  }
  wave_reset(&wave);
  for (int row = 0; row < 2 * WAVE_WINDOW_SAMPLES; ++row) {
    wave_input_t frame[WAVE_CHANNEL_COUNT];
    for (int i = 0; i < WAVE_CHANNEL_COUNT; ++i) frame[i] = (wave_input_t)draw();
    const wave_output_t* result = wave_push(&wave, workspace, frame);
    if (result) absorb(result, WAVE_OUTPUT_COUNT * sizeof *result);
  }
  model_reset(&state);
  for (int row = 0; row < 60 * MODEL_STRIDE_SAMPLES; ++row) {
    model_input_t sample[MODEL_CHANNEL_COUNT];
    for (int i = 0; i < MODEL_CHANNEL_COUNT; ++i)
      sample[i] = (float)(draw() * (1 + row / 128) + (i == 2 ? 9800 : 0)) / 1000;
    if (row % 97 == 0) memset(sample, 0xFF, sizeof *sample); /* a NaN */
    const model_output_t* result = model_push(&state, workspace, sample);
    if (result) absorb(result, MODEL_OUTPUT_COUNT * sizeof *result);
  }
  return 0;
}

int main(void) {
  trap_unaligned(1);
  const int status = exercise();
  trap_unaligned(0);
  printf("status %d, hash %lx\n", status, (unsigned long)hash);
  return 0;
}
