/* SPDX-License-Identifier: 0BSD */
/* These kernels track objects from frame to frame in fixed memory. Positions and sizes are in pixels. */
#ifndef MS_TRACKING_H
#define MS_TRACKING_H

#include <stdint.h>

/* A detection is left, top, width, height and score. A network's detection also has the offset to its
 * centre in the previous frame. A row with no positive score or no area is empty. */
#define MS_PLAIN_DETECTION 5
#define MS_MOVING_DETECTION 7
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
  MS_TRACKER_SETTINGS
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
/* The state is the last id, whether a frame has been seen, and the tracks. */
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
/* Stacks each pixel's channels from the frame and from the previous frame with a heatmap. The heatmap has
 * a Gaussian for each report that scores at least `threshold`. */
void ms_stack_frames(const uint8_t *frame, const uint8_t *previous, int32_t rows, int32_t columns,
                     int32_t channels, const float *reports, int32_t count, float threshold, uint8_t *out);

#endif
