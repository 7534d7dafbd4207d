/* SPDX-License-Identifier: 0BSD */
/* Float and fixed-point spectrograms both cut a signal into frames like this. */
#ifndef MS_FRAMING_H
#define MS_FRAMING_H

#include <stdint.h>

typedef struct {
  int32_t frames, length, step, channels;
  int32_t size; /* This is the size of the FFT. */
  int32_t bands;
} ms_framing_t;

/* The FFTs are radix 4, but those whose size has one of these bits start with a radix-2 stage. */
#define MS_RADIX_2_SIZES 0x55555555

#endif
