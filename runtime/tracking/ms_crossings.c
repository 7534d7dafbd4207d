/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

/* An object is on one side once it is this share of its width from the line. One that stands on the line
 * would otherwise be counted again at each wobble of its box. */
#define MARGIN 0.25f

/* A sighting is where an object last was clearly on one side, and how many frames ago it was reported. */
enum { ID, X, Y, AGE };

/* The result is positive if the point is to the right of someone who looks from `from` to `to`. */
static float side(const float *from, const float *to, const float *point) {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

/* Returns the object's sighting, or else a free one, or else the oldest. */
static float *sighting_of(float *sightings, int32_t count, float id) {
  float *oldest = sightings;
  for (float *sighting = sightings; sighting < sightings + count * MS_SIGHTING; sighting += MS_SIGHTING) {
    if (sighting[ID] == id) return sighting;
    if (oldest[ID] != 0.0f && (sighting[ID] == 0.0f || sighting[AGE] > oldest[AGE])) oldest = sighting;
  }
  return oldest;
}

void ms_crossings(float *state, const float *reports, int32_t count, const float *line) {
  const float *const end = reports + count * MS_REPORT;
  const float across = line[2] - line[0], down = line[3] - line[1];
  float *const sightings = state + 1;
  state[0] = 0.0f;
  for (int32_t i = 0; i < count; ++i) sightings[i * MS_SIGHTING + AGE] += 1.0f;
  for (const float *report = reports; report < end && report[0] != 0.0f; report += MS_REPORT) {
    float *last = sighting_of(sightings, count, report[0]);
    if (last[ID] == report[0]) last[AGE] = 0.0f;
  }
  for (const float *report = reports; report < end && report[0] != 0.0f; report += MS_REPORT) {
    const float now[2] = {report[1] + 0.5f * report[3], report[2] + report[4]};
    const float distance = side(line, line + 2, now), margin = MARGIN * report[3];
    if (distance * distance <= margin * margin * (across * across + down * down)) continue;
    float *last = sighting_of(sightings, count, report[0]);
    if (last[ID] == report[0] && distance > 0.0f && side(line, line + 2, last + X) < 0.0f &&
        (side(last + X, now, line) < 0.0f) != (side(last + X, now, line + 2) < 0.0f))
      state[0] += 1.0f;
    last[ID] = report[0];
    last[X] = now[0];
    last[Y] = now[1];
    last[AGE] = 0.0f;
  }
}
