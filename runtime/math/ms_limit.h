/* SPDX-License-Identifier: 0BSD */
#ifndef MS_LIMIT_H
#define MS_LIMIT_H

#include "ms_math.h"

/* Clamps x to +-1e12, so that sums of squares stay finite. It compares bits, which needs no FPU. */
static inline float ms_limited(float x) {
  const uint32_t bits = ms_bits(x), largest = ms_bits(1e12f);
  return ms_from_bits(bits << 1 <= largest << 1 ? bits : (bits & 0x80000000u) | largest);
}

#endif
