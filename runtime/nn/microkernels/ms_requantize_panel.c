/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_M0

void ms_requantize_panel(const ms_requant_t *requant, const ms_panel_sums_t *panel, int32_t filters,
                         int8_t *out) {
  const int32_t low0 = (int32_t)panel->low0, low1 = (int32_t)panel->low1;
  const int32_t sums[4] = {low0, ms_high_sum(panel->pair0, low0), low1, ms_high_sum(panel->pair1, low1)};
  for (int32_t filter = 0; filter < filters; ++filter)
    out[filter] = ms_requantize(requant + filter, sums[filter]);
}

#endif
