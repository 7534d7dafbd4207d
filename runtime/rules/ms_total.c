/* SPDX-License-Identifier: 0BSD */
#include "ms_rules.h"

void ms_total(float *state, const float *x) { state[0] += *x; }
