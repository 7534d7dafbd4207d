/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_path(const float *edges, int32_t count, const int32_t *joins, const float *ends, int32_t places,
             float *out) {
  int32_t marked = 0, start = 0, unwalked = 0;
  for (int32_t p = 0; p < places; ++p) {
    if (ends[p] != 0.0f && marked++ == 0) start = p;
  }
  for (int32_t e = 0; e < count; ++e) unwalked += edges[e] != 0.0f;
  /* The walk stops at a fork, so it cannot loop back to a vertex that it has visited. */
  int32_t at = start, came_by = -1, ways = 1;
  while (ways == 1) {
    int32_t way = 0;
    ways = 0;
    for (int32_t e = 0; e < count; ++e) {
      if (edges[e] == 0.0f || e == came_by || (joins[2 * e] != at && joins[2 * e + 1] != at)) continue;
      way = e;
      ++ways;
    }
    if (ways != 1) break;
    at = joins[2 * way] + joins[2 * way + 1] - at;
    came_by = way;
    --unwalked;
  }
  *out = marked == 2 && unwalked == 0 && at != start && ends[at] != 0.0f ? 1.0f : 0.0f;
}
