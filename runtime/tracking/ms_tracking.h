/* SPDX-License-Identifier: 0BSD */
/* These kernels track objects from frame to frame in fixed memory. Positions and sizes are in pixels. */
#ifndef MS_TRACKING_H
#define MS_TRACKING_H

#include <stdint.h>

/* A detection is left, top, width, height and score. A network's detection also has the offset to its
 * centre in the previous frame. A row with no positive score or no area is empty. */
#define MS_PLAIN_DETECTION 5
#define MS_MOVING_DETECTION 7
/* A look is the mean colour of some horizontal bands of a box. It may follow a network's detection. */
#define MS_LOOK 6
#define MS_DETECTION_WITH_LOOK (MS_MOVING_DETECTION + MS_LOOK)
/* A report is id, left, top, width, height and score. Rows in use come first, and the others are zeros. */
#define MS_REPORT 6

/* These are the indices of the tracker's settings. */
enum {
  MS_CONFIDENCE,  /* A detection with this score can start a track, and is matched first. */
  MS_LEAST_SCORE, /* A detection below this score is ignored. */
  MS_OVERLAP,     /* A match needs at least this intersection over union. */
  MS_AGILITY,     /* This is the velocity's process noise, relative to a detection's error. */
  MS_CONFIRM,     /* A track is reported after this many matches in a row. */
  MS_COAST,       /* A track is still reported for this many frames with no match. */
  MS_PATIENCE,    /* A track is forgotten after this many frames with no match. */
  MS_TRACKER_SETTINGS,
  /* Only a tracker of detections with looks has the rest. */
  MS_REACH = MS_TRACKER_SETTINGS, /* A lost track is sought this many heights away, times its deviation. */
  MS_APPEARANCE,                  /* This weighs a difference in looks against a match. */
  MS_SETTINGS_WITH_LOOKS
};

/* These are the indices of a track's floats. Its centre and size each have a constant-velocity Kalman
 * filter. Their noises are in the same proportions, so one covariance serves all four. */
enum {
  MS_HITS, /* This is 0 in a free slot. */
  MS_ID,   /* This is 0 until the track is confirmed. */
  MS_MISSED,
  MS_SCORE,
  MS_PLACE,
  MS_SPEED = MS_PLACE + 4,
  MS_COVARIANCE = MS_SPEED + 4,
  MS_TRACK = MS_COVARIANCE + 3
};
/* The state is the last id, whether a frame has been seen, the tracks, and then any looks of theirs. */
#define MS_TRACKER_HEADER 2

/* `taken` is scratch memory, with one value for each detection. */
void ms_track(float *state, int32_t slots, const float *detections, int32_t count, int32_t width,
              const float *settings, float *taken);
void ms_report_tracks(const float *state, int32_t slots, const float *settings, float *out);

/* Finds the `count` highest local peaks of a heatmap of logits, as detections, highest first. For each
 * cell, `sizes` has a width and a height, and `offsets` the centre within the cell and the offset to the
 * previous frame, all in cells. */
void ms_peaks(const float *heat, const float *sizes, const float *offsets, int32_t rows, int32_t columns,
              float cell_pixels, int32_t count, float *out);
/* Copies detections that are sorted by falling score. It empties the row of each that has more than `share`
 * of its area within a better one. */
void ms_suppress(const float *detections, int32_t count, int32_t width, float share, float *out);
/* Stacks each pixel's channels from the frame and from the previous frame, its foreground if
 * `has_foreground`, and a heatmap. The heatmap has a Gaussian for each report that scores at least
 * `threshold`. */
void ms_stack_frames(const uint8_t *frame, const uint8_t *previous, const uint8_t *foreground,
                     int32_t has_foreground, int32_t rows, int32_t columns, int32_t channels,
                     const float *reports, int32_t count, float threshold, uint8_t *out);
/* Copies a network's detections, and follows each with its look in the frame. */
void ms_looks(const uint8_t *frame, int32_t rows, int32_t columns, int32_t channels, const float *detections,
              int32_t count, float *out);

/* A background's state is this many bytes, and then each pixel's channels and its count of votes. */
#define MS_BACKGROUND_HEADER 2
/* Learns the colour that each pixel has most of the time. Something that stays for `memory` frames becomes
 * background, and `memory` is at most 255 x 255. */
void ms_background(uint8_t *state, const uint8_t *frame, int32_t pixels, int32_t channels, int32_t memory);
/* Gives each pixel's largest difference from the background, over its channels. */
void ms_foreground(const uint8_t *state, const uint8_t *frame, int32_t pixels, int32_t channels,
                   uint8_t *out);
/* Gives the `count` largest patches of foreground above `contrast`, as plain detections. A patch of `area`
 * pixels scores one half. `open` is scratch memory for the patches that reach the current row. */
#define MS_OPEN_BLOBS 32
#define MS_BLOB_INTEGERS 9
void ms_blobs(const uint8_t *foreground, int32_t rows, int32_t columns, int32_t contrast, float area,
              int32_t count, int32_t *open, float *out);

/* These two place an object at the middle of its box's bottom edge, where it stands.
 *
 * Counts the reports within a polygon, which has an x and a y for each corner. */
void ms_inside(const float *reports, int32_t count, const float *polygon, int32_t corners, float *out);
/* Sets state[0] to the number of reports that have just crossed the line x1, y1, x2, y2, from the left to the
 * right of someone who looks along it. The state also has MS_SIGHTING floats for each of the `count`. */
#define MS_SIGHTING 4
void ms_crossings(float *state, const float *reports, int32_t count, const float *line);

/* Makes room for a detection among rows that are sorted by falling score. Returns its row, or NULL if it is
 * weaker than them all. */
static inline float *ms_ranked_row(float *rows, int32_t count, int32_t width, float score) {
  int32_t rank = count;
  while (rank > 0 && rows[(rank - 1) * width + 4] < score) --rank;
  if (rank == count) return 0;
  for (int32_t i = count * width - 1; i >= (rank + 1) * width; --i) rows[i] = rows[i - width];
  rows[rank * width + 4] = score;
  return rows + rank * width;
}

/* Returns the pixel that a coordinate falls in, kept from 0 to `last`. */
static inline int32_t ms_pixel_at(float place, int32_t last) {
  return !(place > 0.0f) ? 0 : place < (float)last ? (int32_t)place : last;
}

#endif
