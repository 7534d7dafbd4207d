/* SPDX-License-Identifier: 0BSD */
/* These kernels compute the filters and spectrograms of ms_front_ends.h on cores with no FPU. They use only
 * integer instructions, with 32-bit products and no division. */
#ifndef MS_FIXED_FRONT_ENDS_H
#define MS_FIXED_FRONT_ENDS_H

#include "ms_framing.h"

/* Floats are aligned to at most this exponent, which bounds them by 2^40. */
enum { MS_HIGHEST_TOP = 166 };

/* These are the columns of a table of second-order sections, in the form of ms_biquads. The cutoff is at most
 * a quarter of the rate. The first two columns have 15 + `shift` fractional bits, the feedback has 14, and
 * the gain has 15. */
enum {
  MS_SECTION_TANGENT,
  MS_SECTION_TANGENT_GAIN, /* This is the product of the tangent and the gain. */
  MS_SECTION_SHIFT,
  MS_SECTION_FEEDBACK,
  MS_SECTION_GAIN,
  MS_SECTION_ADDS_BAND,
  MS_FIXED_SECTION_VALUES
};

/* A mirrored filter negates every other sample before and after its sections. That makes a high pass at a
 * low cutoff into a low pass as far below half the rate, and the reverse. */
typedef struct {
  int32_t length, channels, sections, is_high_pass, is_mirrored;
} ms_biquads_t;

/* These compute ms_biquads, of floats or of counts times their scales. scratch holds `length` values, and out
 * may be x if both are floats. */
void ms_biquads_fixed(const ms_biquads_t *filter, const float *x, const int32_t *sections, int32_t *scratch,
                      float *out);
void ms_biquads_fixed_counts(const ms_biquads_t *filter, const int16_t *x, const float *scales,
                             const int32_t *sections, int32_t *scratch, float *out);
/* Filters one channel, whose values are within +-2^28 and in units of 2^exponent. It overwrites x. */
void ms_filter_channel_fixed(const ms_biquads_t *filter, int32_t *x, int32_t exponent,
                             const int32_t *sections, float *out);

/* Log bands have 8 fractional bits, the logarithms that they are made from have 16, and twiddle factors have
 * 12. */
enum { MS_BAND_BITS = 8, MS_LEVEL_BITS = 16, MS_TWIDDLE_BITS = 12 };

/* These compute ms_log_bands of x less each channel's offset, with an FFT of size 8 or more.
 * - `taper` has `length` values below 2^15.
 * - `order` has the first size / 8 numbers with their bits reversed, times 32.
 * - `twiddles` has those of each ms_fft_stage_fixed, and then those of ms_fft_powers_fixed.
 * - `filters` has each band's first bin, its number of bins, and their weights, which add up to 65535.
 * - `levels` has log(floor), and then for each channel log(gain / floor). The gain turns the squared
 *   magnitude of the transform of x * taper / 2^15 into a power.
 * scratch holds size + 2 values. `frame` holds `length`, but counts need it only if an offset is not 0. */
void ms_log_bands_fixed(const ms_framing_t *framing, const float *x, const float *offsets,
                        const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                        const uint16_t *filters, const int32_t *levels, int16_t *frame, int32_t *scratch,
                        int16_t *out);
void ms_log_bands_fixed_counts(const ms_framing_t *framing, const int16_t *x, const int16_t *offsets,
                               const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                               const uint16_t *filters, const int32_t *levels, int16_t *frame,
                               int32_t *scratch, int16_t *out);

/* Computes ms_cepstrum of log bands. The cosines have `bits` fractional bits, and those of the first
 * coefficient include its own factor. scratch holds bands + 1 values. */
void ms_cepstrum_fixed(const int16_t *x, int32_t rows, int32_t bands, const int16_t *cosines, int32_t bits,
                       int32_t coefficients, int32_t *scratch, float *out);

#endif
