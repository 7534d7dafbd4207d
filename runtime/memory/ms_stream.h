/* SPDX-License-Identifier: 0BSD */
/* These gather a stream's samples, and say when work on them is due. They are inline, so that a program's
 * cadence becomes constants. */
#ifndef MS_STREAM_H
#define MS_STREAM_H

#include <stddef.h>

#include "ms_memory.h"

/* The buffer has the newest `rows` samples whenever a hop ends. The first hop is shortened, so that the first
 * window ends with a hop too. */
typedef struct {
  int32_t rows, row_bytes;
  int32_t hop, first_hop;
  int32_t hops_in_stride, hops_in_window;
} ms_cadence_t;

/* These are the indices of a stream's counters, which start at zero. */
enum {
  MS_STREAM_ROOM,   /* This many more samples can be stored before the one that ends the hop. */
  MS_STREAM_FILLED, /* The hop will have this many samples once that room is used up. */
  MS_STREAM_PHASE,  /* This counts hops, and wraps at a stride's. */
  MS_STREAM_HOPS,   /* This counts hops, and stops at a window's. */
  MS_STREAM_COUNTERS
};

/* Each of these includes those before it. */
enum { MS_DUE_NOTHING, MS_DUE_HOP, MS_DUE_STRIDE, MS_DUE_RESULT };

/* Returns the row for one more sample, while there is room. That is quicker than ms_gather. */
static inline int32_t ms_next_row(const ms_cadence_t *cadence, int32_t *counters) {
  const int32_t row = cadence->rows - 1 - counters[MS_STREAM_ROOM]--;
  /* Samples that no window needs go to row 0, and are overwritten. */
  return cadence->hop > cadence->rows && row < 0 ? 0 : row;
}

static inline int32_t ms_end_hop(const ms_cadence_t *cadence, int32_t *counters) {
  const int32_t phase = counters[MS_STREAM_PHASE];
  counters[MS_STREAM_PHASE] = phase + 1 == cadence->hops_in_stride ? 0 : phase + 1;
  if (counters[MS_STREAM_HOPS] < cadence->hops_in_window) ++counters[MS_STREAM_HOPS];
  if (phase != (cadence->hops_in_window - 1) % cadence->hops_in_stride) return MS_DUE_HOP;
  return counters[MS_STREAM_HOPS] == cadence->hops_in_window ? MS_DUE_RESULT : MS_DUE_STRIDE;
}

/* Stores up to `count` samples, and stops at the end of a hop. `count` is at least 1. Returns how many it
 * took. */
static inline int32_t ms_gather(const ms_cadence_t *cadence, int32_t *counters, void *buffer,
                                const void *samples, int32_t count, int32_t *due) {
  const int32_t rows = cadence->rows, bytes = cadence->row_bytes;
  const int32_t filled = counters[MS_STREAM_FILLED] - counters[MS_STREAM_ROOM];
  const int32_t wanted = (counters[MS_STREAM_HOPS] == 0 ? cadence->first_hop : cadence->hop) - filled;
  const int32_t taken = count < wanted ? count : wanted, skipped = wanted > rows ? wanted - rows : 0;
  if (filled == 0 && cadence->hop < rows)
    ms_copy(buffer, (uint8_t *)buffer + cadence->hop * bytes, (rows - cadence->hop) * bytes);
  if (taken > skipped) {
    ms_copy((uint8_t *)buffer + (rows - wanted + skipped) * bytes, (const uint8_t *)samples + skipped * bytes,
            (taken - skipped) * bytes);
  }
  const int ends_hop = taken == wanted;
  counters[MS_STREAM_ROOM] = ends_hop ? 0 : wanted - taken - 1;
  counters[MS_STREAM_FILLED] = ends_hop ? 0 : filled + wanted - 1;
  *due = ends_hop ? ms_end_hop(cadence, counters) : MS_DUE_NOTHING;
  return taken;
}

#endif
