/* Streams samples as an export's README shows, and prints all the RAM that this took. The stack is found by
 * painting it, so the count owes nothing to Motesmith's emulator. */
#include <stdio.h>

#include "model.h"

enum { PAINTED_WORDS = 1024, PAINT = 0x5AC3A53C };

static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
static model_state_t state;
static model_input_t sample[MODEL_CHANNEL_COUNT];

int main(void) {
  volatile uint32_t* top;
  __asm volatile("mov %0, sp" : "=r"(top));
  for (int i = 1; i <= PAINTED_WORDS; ++i) top[-i] = PAINT;
  model_reset(&state);
  for (int row = 0; row < MODEL_WINDOW_SAMPLES + 3 * MODEL_STRIDE_SAMPLES; ++row) {
    sample[row % MODEL_CHANNEL_COUNT] = (model_input_t)(row * 7 % 11);
    model_push(&state, workspace, sample);
  }
  int words = PAINTED_WORDS;
  while (top[-words] == PAINT) --words;
  printf("%d\n", (int)(sizeof workspace + sizeof state) + 4 * words);
  return 0;
}
