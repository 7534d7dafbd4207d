/* Tells the host where the model's entry points are and how large its buffers are. The host then makes
 * the calls itself, as a debugger would, so none of the harness's time or stack is charged to the model. */
#include <stdint.h>

#include "model.h"

#ifdef MODEL_STRIDE_SAMPLES
/* The host passes at most three arguments, so it reaches model_push_block through this. Its few cycles and
 * bytes of stack are those that any caller spends on the other arguments. `call` is target/image.h's
 * BlockCall. */
typedef struct {
  const model_input_t* samples;
  int32_t count;
} motesmith_block_call_t;

__attribute__((section(".harness.code"))) static const model_output_t* motesmith_push_block(
    model_state_t* state, void* workspace, motesmith_block_call_t* call) {
  __typeof__(model_push_block)* push = model_push_block;
  const model_output_t* result;
  __asm__("" : "+r"(push)); /* Inlined, the model's code would move out of the flash that is counted. */
  call->count = push(state, workspace, call->samples, call->count, &result);
  return result;
}
#endif

/* Read as target/image.h's Manifest. */
const struct {
  model_input_t* (*input)(void*);
  const model_output_t* (*run)(void*);
  void (*reset)(void); /* only their addresses matter, and a model with no stream lacks their types */
  void (*push)(void);
  int (*self_test)(void*);
  void (*fix)(void);
  void (*push_block)(void);
  uint32_t workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes, result_bytes, fix_bytes;
  /* The host never calls these. They are here so that the linker keeps them, and their flash is counted. */
  void (*set_param)(void);
  void (*calibrate)(void);
} motesmith_manifest __attribute__((section(".harness"))) = {
    .input = model_input,
    .run = model_run,
#if defined(MODEL_WINDOW_SAMPLES) || defined(MODEL_FRAME_COUNT)
    .reset = (void (*)(void))model_reset,
    .push = (void (*)(void))model_push,
    .state_bytes = sizeof(model_state_t),
#endif
#ifdef MODEL_STRIDE_SAMPLES
    .push_block = (void (*)(void))motesmith_push_block,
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
#ifdef MODEL_FIX_ACCURACY
    .fix = (void (*)(void))model_fix_with_accuracy,
    .fix_bytes = (MODEL_FIX_COUNT + 1) * sizeof(float),
#elif defined(MODEL_FIX_COUNT)
    .fix = (void (*)(void))model_fix,
    .fix_bytes = MODEL_FIX_COUNT * sizeof(float),
#endif
#ifdef MODEL_SETTABLE_PARAMS
    .set_param = (void (*)(void))model_set_param,
#endif
#ifdef MODEL_CALIBRATION_SAMPLES
    .calibrate = (void (*)(void))model_calibrate,
#endif
#ifdef MOTESMITH_SELF_TEST
    .self_test = model_self_test,
#endif
    .workspace_bytes = MODEL_WORKSPACE_BYTES,
    .window_bytes = MODEL_INPUT_COUNT * sizeof(model_input_t),
    .output_bytes = MODEL_OUTPUT_COUNT * sizeof(model_output_t),
};
