/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_tracking.h"

void ms_report_tracks(const float *state, int32_t slots, const float *settings, float *out) {
  float *const end = out + slots * MS_REPORT;
  for (int32_t slot = 0; slot < slots; ++slot) {
    const float *track = state + MS_TRACKER_HEADER + slot * MS_TRACK, *place = track + MS_PLACE;
    if (track[MS_HITS] == 0.0f || track[MS_ID] == 0.0f || track[MS_MISSED] > settings[MS_COAST]) continue;
    *out++ = track[MS_ID];
    *out++ = place[0] - 0.5f * place[2];
    *out++ = place[1] - 0.5f * place[3];
    *out++ = place[2];
    *out++ = place[3];
    *out++ = track[MS_SCORE];
  }
  while (out < end) *out++ = 0.0f;
}
