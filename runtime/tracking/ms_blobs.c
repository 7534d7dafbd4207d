/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

/* A blob may skip this many rows, as where a belt has the colour of the ground. */
#define GAP_ROWS 1

/* These are the indices of an open blob's integers. Each end is one past the last pixel. */
enum {
  PIXELS, /* This is 0 in a free slot. */
  LEFT,
  RIGHT,
  TOP,
  BOTTOM,
  ABOVE_LEFT, /* These two span the blob's lowest row above the current one. */
  ABOVE_RIGHT,
  ROW_LEFT, /* These two span its part of the current row. */
  ROW_RIGHT
};

/* Widens a span to hold another. Either is empty if its end is 0. */
static void widen(int32_t *span, const int32_t *other) {
  if (other[1] == 0) return;
  if (span[1] == 0 || other[0] < span[0]) span[0] = other[0];
  if (other[1] > span[1]) span[1] = other[1];
}

/* Joins a run of pixels with every blob that it touches. It is lost if there is no free slot for it. */
static void add_run(int32_t *open, int32_t row, int32_t left, int32_t right) {
  int32_t joined[MS_BLOB_INTEGERS] = {right - left, left, right, row, row + 1, 0, 0, left, right};
  int32_t *slot = 0;
  for (int32_t *blob = open; blob < open + MS_OPEN_BLOBS * MS_BLOB_INTEGERS; blob += MS_BLOB_INTEGERS) {
    if (blob[PIXELS] > 0 && blob[ABOVE_RIGHT] > 0 && left <= blob[ABOVE_RIGHT] && right >= blob[ABOVE_LEFT]) {
      joined[PIXELS] += blob[PIXELS];
      for (int32_t span = LEFT; span < MS_BLOB_INTEGERS; span += 2) widen(joined + span, blob + span);
      blob[PIXELS] = 0;
    }
    if (blob[PIXELS] == 0) slot = blob;
  }
  for (int32_t i = 0; slot && i < MS_BLOB_INTEGERS; ++i) slot[i] = joined[i];
}

static void report(const int32_t *blob, float area, int32_t count, float *out) {
  const float pixels = (float)blob[PIXELS];
  float *box = ms_ranked_row(out, count, MS_PLAIN_DETECTION, pixels / (pixels + area));
  if (!box) return;
  box[0] = (float)blob[LEFT];
  box[1] = (float)blob[TOP];
  box[2] = (float)(blob[RIGHT] - blob[LEFT]);
  box[3] = (float)(blob[BOTTOM] - blob[TOP]);
}

void ms_blobs(const uint8_t *foreground, int32_t rows, int32_t columns, int32_t contrast, float area,
              int32_t count, int32_t *open, float *out) {
  int32_t *const end = open + MS_OPEN_BLOBS * MS_BLOB_INTEGERS;
  for (int32_t i = 0; i < count * MS_PLAIN_DETECTION; ++i) out[i] = 0.0f;
  for (int32_t *blob = open; blob < end; blob += MS_BLOB_INTEGERS) blob[PIXELS] = 0;
  for (int32_t row = 0; row < rows; ++row, foreground += columns) {
    for (int32_t column = 0; column < columns; ++column) {
      const int32_t left = column;
      while (column < columns && foreground[column] > contrast) ++column;
      if (column > left) add_run(open, row, left, column);
    }
    for (int32_t *blob = open; blob < end; blob += MS_BLOB_INTEGERS) {
      if (blob[PIXELS] == 0) continue;
      if (blob[ROW_RIGHT] > 0) {
        blob[ABOVE_LEFT] = blob[ROW_LEFT];
        blob[ABOVE_RIGHT] = blob[ROW_RIGHT];
        blob[ROW_RIGHT] = 0;
      }
      if (row < blob[BOTTOM] + GAP_ROWS && row < rows - 1) continue;
      report(blob, area, count, out);
      blob[PIXELS] = 0;
    }
  }
}
