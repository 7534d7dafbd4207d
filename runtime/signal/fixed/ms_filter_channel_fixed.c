/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_fixed_front_ends.h"

/* Values are signed, but are held as unsigned numbers so that no table can make a sum overflow. */

/* Returns x * factor / 2^15, for a factor below 2^16. */
static inline uint32_t times(uint32_t x, uint32_t factor) {
  return (uint32_t)((int32_t)x >> 15) * factor + ((x & 0x7FFF) * factor >> 15);
}

static inline uint32_t rounded(uint32_t x, int32_t shift) {
  return (uint32_t)((int32_t)(x + (1u << shift >> 1)) >> shift);
}

static void run_section(uint32_t *x, int32_t length, const int32_t *section, int32_t is_high_pass) {
  const uint32_t tangent = (uint32_t)section[MS_SECTION_TANGENT],
                 tangent_gain = (uint32_t)section[MS_SECTION_TANGENT_GAIN],
                 feedback = (uint32_t)section[MS_SECTION_FEEDBACK], gain = (uint32_t)section[MS_SECTION_GAIN],
                 band_mask = section[MS_SECTION_ADDS_BAND] ? ~0u : 0;
  const int32_t shift = section[MS_SECTION_SHIFT] & 31;
  uint32_t band_state = 0, low_state = 0;
  for (const uint32_t *end = x + length; x != end; ++x) {
    const uint32_t error = *x - low_state - 2 * times(band_state, feedback);
    const uint32_t band_step = rounded(times(error, tangent_gain), shift), band = band_state + band_step;
    const uint32_t low_step = rounded(times(band, tangent), shift), low = low_state + low_step;
    band_state = band + band_step;
    low_state = low + low_step;
    *x = (is_high_pass ? times(error, gain) : low) + (band & band_mask);
  }
}

static void mirror(uint32_t *x, int32_t length) {
  for (int32_t t = 1; t < length; t += 2) x[t] = 0 - x[t];
}

/* Filtering offsets from the first row starts in the steady state. They are scaled to 25 bits, which leaves
 * room for the sections' resonance, and keeps the precision of a small signal on a large offset. */
void ms_filter_channel_fixed(const ms_biquads_t *filter, int32_t *x, int32_t exponent,
                             const int32_t *sections, float *out) {
  const int32_t length = filter->length, channels = filter->channels, first = x[0];
  uint32_t *values = (uint32_t *)x, bits = 1;
  for (int32_t t = 0; t < length; ++t) bits |= ms_rough_abs(x[t] - first);
  const int32_t up = ms_normalized(bits).shift - 2;
  for (int32_t t = 0; t < length; ++t) x[t] = (int32_t)((uint32_t)(x[t] - first) << up) >> 5;

  if (filter->is_mirrored) mirror(values, length);
  for (int32_t s = 0; s < filter->sections; ++s, sections += MS_FIXED_SECTION_VALUES)
    run_section(values, length, sections, filter->is_high_pass != filter->is_mirrored);
  if (filter->is_mirrored) mirror(values, length);

  if (filter->is_high_pass) {
    exponent += 5 - up;
  } else if (up > 5) {
    for (int32_t t = 0; t < length; ++t) values[t] = (uint32_t)first + rounded(values[t], up - 5);
  } else {
    for (int32_t t = 0; t < length; ++t) values[t] += (uint32_t)(first >> (5 - up));
    exponent += 5 - up;
  }
  for (int32_t t = 0; t < length; ++t) out[t * channels] = ms_scaled_to_float(x[t], exponent);
}
