/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

void ms_widen(const int8_t *x, const ms_runs_t *runs, int16_t *column) {
  for (int32_t run = 0, at = 0; run < runs->count; ++run) {
    for (const int8_t *from = x + run * runs->pitch, *end = from + runs->length; from != end;
         from += 4, at += 8) {
      column[at] = (int16_t)from[0];
      column[at + 1] = (int16_t)from[2];
      column[at + 4] = (int16_t)from[1];
      column[at + 5] = (int16_t)from[3];
    }
  }
}

#endif
