/* SPDX-License-Identifier: 0BSD */
/* These kernels compute filters and spectrograms of a signal whose rows have `channels` values. */
#ifndef MS_FRONT_ENDS_H
#define MS_FRONT_ENDS_H

#include <stdint.h>

/* This describes a second-order section in state-variable form, which stays accurate in floats at cutoffs
 * where a direct form does not. With g = tan(pi cutoff) and damping k, its values are g, k + g, 1 / (1 +
 * (k + g) g), and how much of the band-pass output joins the result. */
#define MS_SECTION_VALUES 4

/* Each section starts as if its first row had always been its input. out may be x. */
void ms_biquads(const float *x, int32_t length, int32_t channels, const float *sections, int32_t count,
                int32_t is_high_pass, float *out);

/* Writes twice the squared magnitudes of rows 0 to size / 2 of the Fourier transform of z, which is
 * overwritten. `size` is a power of two from 4, and `cosines` has cos(2 pi k / size) for k up to size / 2.
 * Results are `stride` apart. With a stride of 2, out may be z, which then needs room for one more value. */
void ms_fft_power(float *z, int32_t size, const float *cosines, float *out, int32_t stride);

typedef struct {
  int32_t frames, length, step, channels;
  int32_t size; /* This is the size of the FFT. */
  int32_t bands;
} ms_framing_t;

/* Band edges are in units of 1/4096 of an FFT bin. */
#define MS_EDGE_BITS 12

/* Computes log(floor + the band's mean power) for each frame, channel and band. `taper` has the first
 * length / 2 + 1 values of a periodic window. Band b is a triangle over the transform's rows with corners
 * edges[b] to edges[b + 2], widened to a row on either side of its peak. scratch holds size + 1 values. */
void ms_log_bands(const ms_framing_t *framing, const float *x, const float *taper, const float *cosines,
                  const int32_t *edges, float floor_power, float *scratch, float *out);
/* Computes the log bands of x / 32768. */
void ms_log_bands_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const float *cosines, const int32_t *edges, float floor_power, float *scratch,
                         float *out);
/* Computes the log bands of one windowed frame, whose powers are multiplied by `gain`. */
void ms_frame_bands(const ms_framing_t *framing, float *frame, const float *cosines, const int32_t *edges,
                    float gain, float floor_power, float *out);

/* Computes the first coefficients of each row's orthonormal DCT-II. `cosines` has sqrt(2 / bands) cos(2 pi
 * k / (4 bands)) for a whole turn. */
void ms_cepstrum(const float *x, int32_t rows, int32_t bands, const float *cosines, int32_t coefficients,
                 float *out);

#endif
