/* Drives an export from a script of floats on standard input, and prints each result's values exactly.
 * A step is a code, and then its arguments: see adjusting.py. */
#include <stdio.h>

#include "model.h"

enum { PUSH, RESET, SET, CALIBRATE, SAVE, RESTORE };

static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
static model_state_t state;

static float next(void) {
  float value = -1;
  return fread(&value, sizeof value, 1, stdin) == 1 ? value : -1;
}

static void push(void) {
  for (int rows = (int)next(); rows > 0; --rows) {
    model_input_t sample[MODEL_CHANNEL_COUNT];
    for (int i = 0; i < MODEL_CHANNEL_COUNT; ++i) sample[i] = next();
    const model_output_t* result = model_push(&state, workspace, sample);
    for (int i = 0; result && i < MODEL_RESULT_COUNT; ++i)
      printf("%.9g%c", (double)result[i], i + 1 < MODEL_RESULT_COUNT ? ' ' : '\n');
  }
}

int main(void) {
#ifdef MODEL_CALIBRATION_SAMPLES
  static model_calibration_t saved;
#endif
  model_reset(&state);
  for (int step; (step = (int)next()) >= 0;) {
    if (step == PUSH) push();
    if (step == RESET) model_reset(&state);
    if (step == SET) {
      const int32_t which = (int32_t)next();
      model_set_param(&state, which, next());
    }
#ifdef MODEL_CALIBRATION_SAMPLES
    if (step == CALIBRATE) model_calibrate(&state, next() != 0);
    if (step == SAVE) saved = state.calibration;
    if (step == RESTORE) state.calibration = saved;
#endif
  }
  return model_self_test(workspace);
}
