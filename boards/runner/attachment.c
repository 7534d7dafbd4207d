/* Linked with the model, in the section that does not count toward its size. */
#include <stdint.h>

#include "model.h"

#ifndef MODEL_OUTPUT_SCALE
#define MODEL_OUTPUT_SCALE 1
#define MODEL_OUTPUT_ZERO_POINT 0
#endif

/* Read as runner.h's output_form_t. */
const struct {
  uint32_t value_bytes, is_float, is_signed;
  int32_t zero_point;
  float scale;
} motesmith_output_form __attribute__((section(".harness"))) = {
    sizeof(model_output_t), (model_output_t)0.5 != 0, (model_output_t)-1 < 0, MODEL_OUTPUT_ZERO_POINT,
    MODEL_OUTPUT_SCALE};

/* So the model's start-up code returns to the runner, once it has filled in the statics. */
__attribute__((section(".harness.code"))) void motesmith_main(void) {}
