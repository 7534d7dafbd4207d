/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

void ms_foreground(const uint8_t *state, const uint8_t *frame, int32_t pixels, int32_t channels,
                   uint8_t *out) {
  const uint8_t *colour = state + MS_BACKGROUND_HEADER;
  for (int32_t pixel = 0; pixel < pixels; ++pixel, colour += channels + 1, frame += channels) {
    int32_t largest = 0;
    for (int32_t i = 0; i < channels; ++i) {
      const int32_t difference = frame[i] > colour[i] ? frame[i] - colour[i] : colour[i] - frame[i];
      if (difference > largest) largest = difference;
    }
    out[pixel] = (uint8_t)largest;
  }
}
