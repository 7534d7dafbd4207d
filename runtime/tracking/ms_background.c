/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

/* A pixel within this many levels of the background agrees with it. */
#define TOLERANCE 16

enum { FRAMES_TO_WAIT, IS_UPSET };

static int agrees(const uint8_t *colour, const uint8_t *seen, int32_t channels) {
  for (int32_t i = 0; i < channels; ++i) {
    if (seen[i] > colour[i] + TOLERANCE || seen[i] < colour[i] - TOLERANCE) return 0;
  }
  return 1;
}

/* This is Boyer and Moore's majority vote, for each pixel. Unlike a running mean, it keeps no trail of what
 * passes, and soon forgets what was there only at the start. Votes fit in a byte, so a long memory takes them
 * only from some frames. */
void ms_background(uint8_t *state, const uint8_t *frame, int32_t pixels, int32_t channels, int32_t memory) {
  const int32_t period = (memory + 254) / 255, most = memory / period, shift = state[IS_UPSET];
  if (state[FRAMES_TO_WAIT] > 0 && !state[IS_UPSET]) {
    --state[FRAMES_TO_WAIT];
    return;
  }
  int32_t against = 0;
  uint8_t *colour = state + MS_BACKGROUND_HEADER;
  for (int32_t pixel = 0; pixel < pixels; ++pixel, colour += channels + 1, frame += channels) {
    const int32_t votes = colour[channels] >> shift;
    if (votes == 0) {
      for (int32_t i = 0; i < channels; ++i) colour[i] = frame[i];
      colour[channels] = 1;
    } else if (agrees(colour, frame, channels)) {
      for (int32_t i = 0; i < channels; ++i)
        colour[i] = (uint8_t)(colour[i] + (frame[i] > colour[i]) - (frame[i] < colour[i]));
      colour[channels] = (uint8_t)(votes + (votes < most));
    } else {
      colour[channels] = (uint8_t)(votes - 1);
      ++against;
    }
  }
  /* If most of the picture has changed, a light was switched or the camera moved. Votes then halve at each
   * frame, so that the new scene is learned within nine. */
  state[IS_UPSET] = 2 * against > pixels;
  state[FRAMES_TO_WAIT] = (uint8_t)(period - 1);
}
