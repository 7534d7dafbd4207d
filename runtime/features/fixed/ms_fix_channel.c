/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

/* Any span below this rounds to 15 bits. */
#define WIDEST ((1 << 30) - (1 << 14))

static void set_field(int16_t *channel, int32_t offset, float value) {
  channel[offset] = (int16_t)(ms_bits(value) >> 16);
  channel[offset + 1] = (int16_t)ms_bits(value);
}

static int32_t narrowed(int32_t x, int32_t up) { return ((x << up >> 14) + 1) >> 1; }

void ms_fix_channel(const int32_t *x, int32_t length, float unit, int16_t *out) {
  int32_t least = x[0], most = x[0];
  for (const int32_t *at = x + 1; at != x + length; ++at) {
    if (*at < least) least = *at;
    if (*at > most) most = *at;
  }
  int32_t up = 0;
  while (most != least && (most - least) << (up + 1) < WIDEST) ++up;

  int16_t *samples = out + MS_FIXED_HEADER;
  int32_t sum = 0;
  for (int16_t *at = samples; at != samples + length; ++at) {
    const int32_t sample = narrowed(*x++ - least, up);
    *at = (int16_t)sample;
    sum += sample;
  }
  const int32_t eighths = (8 * sum + length / 2) / length, centre = (eighths + 4) >> 3;
  for (int16_t *at = samples; at != samples + length; ++at) *at = (int16_t)(*at - centre);

  set_field(out, MS_FIXED_MEAN, (float)(least + (eighths << 12 >> up)) * unit);
  set_field(out, MS_FIXED_UNIT, unit * ms_power_of_two(15 - up));
  set_field(out, MS_FIXED_SQUARES, ms_dot_fixed(samples, samples, length));
  out[MS_FIXED_LEAST] = (int16_t)-centre;
  out[MS_FIXED_MOST] = (int16_t)(narrowed(most - least, up) - centre);
}
