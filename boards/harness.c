/* Tells the host where the model's entry points are and how large its buffers are. The host then makes
 * the calls itself, as a debugger would, so none of the harness's time or stack is charged to the model. */
#include <stdint.h>

#include "model.h"

/* Read as target/image.h's Manifest. */
const struct {
  model_input_t* (*input)(void*);
  const model_output_t* (*run)(void*);
  void (*reset)(void); /* only their addresses matter, and a model with no stream lacks their types */
  void (*push)(void);
  int (*self_test)(void*);
  void (*fix)(void);
  uint32_t workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes, result_bytes, fix_bytes;
} motesmith_manifest __attribute__((section(".harness"))) = {
    .input = model_input,
    .run = model_run,
#if defined(MODEL_WINDOW_SAMPLES) || defined(MODEL_FRAME_COUNT)
    .reset = (void (*)(void))model_reset,
    .push = (void (*)(void))model_push,
    .state_bytes = sizeof(model_state_t),
#endif
#ifdef MODEL_WINDOW_SAMPLES
    .sample_bytes = MODEL_CHANNEL_COUNT * sizeof(model_input_t),
#elif defined(MODEL_FRAME_COUNT)
    .sample_bytes = MODEL_FRAME_COUNT * sizeof(model_input_t),
#endif
#ifdef MODEL_RESULT_COUNT
    .result_bytes = MODEL_RESULT_COUNT * sizeof(model_output_t),
#else
    .result_bytes = MODEL_OUTPUT_COUNT * sizeof(model_output_t),
#endif
#ifdef MODEL_FIX_COUNT
    .fix = (void (*)(void))model_fix,
    .fix_bytes = MODEL_FIX_COUNT * sizeof(float),
#endif
#ifdef MOTESMITH_SELF_TEST
    .self_test = model_self_test,
#endif
    .workspace_bytes = MODEL_WORKSPACE_BYTES,
    .window_bytes = MODEL_INPUT_COUNT * sizeof(model_input_t),
    .output_bytes = MODEL_OUTPUT_COUNT * sizeof(model_output_t),
};
