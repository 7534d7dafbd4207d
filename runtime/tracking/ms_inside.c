/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

/* A point is inside if a ray from it crosses an odd number of edges. */
void ms_inside(const float *reports, int32_t count, const float *polygon, int32_t corners, float *out) {
  int32_t total = 0;
  for (const float *report = reports; report < reports + count * MS_REPORT; report += MS_REPORT) {
    if (report[0] == 0.0f) continue;
    const float x = report[1] + 0.5f * report[3], y = report[2] + report[4];
    const float *from = polygon + 2 * (corners - 1);
    int32_t is_inside = 0;
    for (const float *to = polygon; to < polygon + 2 * corners; from = to, to += 2) {
      if ((from[1] < y) != (to[1] < y) && x < from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]))
        is_inside = !is_inside;
    }
    total += is_inside;
  }
  *out = (float)total;
}
