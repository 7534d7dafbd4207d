/* Reads samples from standard input, and pushes them in blocks of the sizes on its command line, in turn. A
 * size of 1 goes to model_push. Prints how many samples had gone in at each result, and the result. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
static model_state_t state;
static model_input_t samples[1000][MODEL_CHANNEL_COUNT];

int main(int count, char** sizes) {
  const int32_t total = (int32_t)fread(samples, sizeof *samples, 1000, stdin);
  model_reset(&state);
  for (int32_t at = 0, turn = 0; at < total; ++turn) {
    const int32_t size = atoi(sizes[1 + turn % (count - 1)]);
    const model_output_t* result;
    if (size == 1) {
      result = model_push(&state, workspace, samples[at++]);
    } else {
      at += model_push_block(&state, workspace, samples[at], size < total - at ? size : total - at, &result);
    }
    if (!result) continue;
    printf("%d", (int)at);
    for (int i = 0; i < MODEL_OUTPUT_COUNT; ++i) printf(" %.9g", (double)result[i]);
    printf("\n");
  }
  return 0;
}
