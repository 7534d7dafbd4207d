/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"
#include "ms_memory.h"

/* Absolute values are compared by their bits. That needs no FPU, and also holds where the compiler is told
 * that there are no NaNs. */
#define LARGEST (ms_bits(1e12f) << 1)
#define INFINITE 0xFF000000u

static uint32_t replacement(const float *x, int32_t i, int32_t count, int32_t channels) {
  if (ms_bits(x[i]) << 1 > INFINITE && i >= channels) return ms_bits(x[i - channels]);
  while (i < count && ms_bits(x[i]) << 1 > INFINITE) i += channels;
  const uint32_t bits = i < count ? ms_bits(x[i]) : 0;
  return bits << 1 > LARGEST ? (bits & 0x80000000u) | LARGEST >> 1 : bits;
}

static inline int32_t is_usual(uint32_t bits) { return bits << 1 <= LARGEST; }

/* Four loads in a row take little longer than two apart. */
static inline int32_t has_unusual(const float *x) {
  uint32_t a = ms_bits(x[0]), b = ms_bits(x[1]), c = ms_bits(x[2]), d = ms_bits(x[3]);
  MS_OPAQUE(d);
  MS_OPAQUE(c);
  MS_OPAQUE(b);
  return MS_RARELY(!is_usual(a)) || MS_RARELY(!is_usual(b)) || MS_RARELY(!is_usual(c)) ||
         MS_RARELY(!is_usual(d));
}

void ms_clean(const float *x, int32_t length, int32_t channels, float *out) {
  const int32_t count = length * channels;
  if (out != x) ms_copy(out, x, count * (int32_t)sizeof *x);
  /* Nearly every window is clean already, so it is only read. */
  const float *at = out;
  for (int32_t left = count >> 4; left > 0; --left, at += 16) {
    if (MS_RARELY(has_unusual(at + 8)) || MS_RARELY(has_unusual(at + 12))) break;
    if (MS_RARELY(has_unusual(at)) || MS_RARELY(has_unusual(at + 4))) break;
  }
  for (int32_t i = (int32_t)(at - out); i < count; ++i) {
    if (!is_usual(ms_bits(out[i]))) out[i] = ms_from_bits(replacement(out, i, count, channels));
  }
}
