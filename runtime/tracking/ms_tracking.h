/* SPDX-License-Identifier: 0BSD */
/* Following objects from frame to frame, in fixed memory. Places and sizes are in pixels. */
#ifndef MS_TRACKING_H
#define MS_TRACKING_H

#include <stdint.h>

/* A detection is left, top, width, height and score. From a network, it goes on with the way back to where
 * its centre was in the frame before. A row with no positive score or no area is empty. */
#define MS_PLAIN_DETECTION 5
#define MS_MOVING_DETECTION 7
/* A report is id, left, top, width, height and score. Rows in use come first, and the others are zeros. */
#define MS_REPORT 6

/* Where each of the tracker's settings lies among its floats. */
enum {
  MS_CONFIDENCE,  /* the score that starts a track, and is matched first */
  MS_LEAST_SCORE, /* below which a detection is ignored */
  MS_OVERLAP,     /* the least intersection over union of a match */
  MS_AGILITY,     /* how much a velocity may change in a frame, as a share of a detection's error */
  MS_CONFIRM,     /* matches in a row before a track is reported */
  MS_COAST,       /* frames for which it is still reported with no match */
  MS_PATIENCE,    /* and after which it is forgotten */
  MS_TRACKER_SETTINGS
};

/* A track's floats. Its centre and size each have a constant-velocity Kalman filter. Their noises are in the
 * same proportions, so one covariance serves all four. */
enum {
  MS_HITS, /* 0 in a free slot */
  MS_ID,   /* 0 until it is confirmed */
  MS_MISSED,
  MS_SCORE,
  MS_PLACE,
  MS_SPEED = MS_PLACE + 4,
  MS_COVARIANCE = MS_SPEED + 4,
  MS_TRACK = MS_COVARIANCE + 3
};
/* The state is the last id, whether a frame has been seen, and the tracks. */
#define MS_TRACKER_HEADER 2

/* `taken` is scratch, of a value for each detection. */
void ms_track(float *state, int32_t slots, const float *detections, int32_t count, int32_t width,
              const float *settings, float *taken);
void ms_report_tracks(const float *state, int32_t slots, const float *settings, float *out);

/* The `count` highest local peaks of a heatmap of logits, as detections, highest first. For each cell,
 * `sizes` has a width and a height, and `offsets` the centre within the cell and the way back, all in cells.
 */
void ms_peaks(const float *heat, const float *sizes, const float *offsets, int32_t rows, int32_t columns,
              float cell_pixels, int32_t count, float *out);
/* For each pixel: the frame's channels, the previous frame's, and a heatmap with a Gaussian for each report
 * that scores at least `threshold`. */
void ms_stack_frames(const uint8_t *frame, const uint8_t *previous, int32_t rows, int32_t columns,
                     int32_t channels, const float *reports, int32_t count, float threshold, uint8_t *out);

#endif
