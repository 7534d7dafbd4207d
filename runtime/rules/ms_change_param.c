/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_change_param(float *change, float value, float least, float most) {
  if (!(value >= least && value <= most)) return;
  change[0] = value;
  change[1] = 1.0f;
}
