/* SPDX-License-Identifier: 0BSD */
/* This spectrogram is for 16-bit sound on cores with the DSP instructions, where it is faster than floats. */
#ifndef MS_PACKED_BANDS_H
#define MS_PACKED_BANDS_H

#include "ms_framing.h"

/* A word holds a complex value, with the real part in its lower half. Twiddle factors have a magnitude of
 * MS_PACKED_ONE in the stages and MS_PACKED_ROOT_HALF in the last step. The headroom has 12 fractional
 * bits. */
enum { MS_PACKED_ONE = 32767, MS_PACKED_ROOT_HALF = 23170, MS_HEADROOM_BITS = 12 };

/* Computes ms_log_bands_fixed_counts with no offsets. These are the differences.
 * - `taper` has a word for each pair of samples, in the order that the FFT takes them, and zeros for padding.
 * - `order` has the steps in bytes between the first size / 8 pairs in that order, and then 0.
 * - The samples are multiplied by about 1 / (2 sqrt(headroom * their sum of squares)), which must keep every
 *   stage within 16 bits. `level` is log(gain / floor) for a factor of 1/2.
 * scratch holds size / 2 + 1 values. `frame` holds length + 1, or none for one channel of even length. */
void ms_log_bands_packed(const ms_framing_t *framing, const int16_t *x, const int32_t *taper,
                         const int16_t *order, const int32_t *twiddles, const uint16_t *filters,
                         int32_t headroom, int32_t log_floor, int32_t level, int16_t *frame, int32_t *scratch,
                         int16_t *out);

#endif
