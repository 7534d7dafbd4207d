/* SPDX-License-Identifier: 0BSD */
/* These kernels move data. */
#ifndef MS_MEMORY_H
#define MS_MEMORY_H

#include <stdint.h>

/* Lets a core that has no unaligned accesses move words. */
#ifdef __GNUC__
#define MS_ALIGNED(address) __builtin_assume_aligned(address, 4)
#else
#define MS_ALIGNED(address) (address)
#endif

/* These work a word at a time, which small C libraries' memcpy and memset do not. A copy may
 * overlap its source, if it starts before it. */
void ms_copy(void *to, const void *from, int32_t bytes);
void ms_fill(void *to, int32_t value, int32_t bytes);
/* Copies `count` items of `bytes` each. The items lie `from_step` bytes apart in the source, and `to_step`
 * apart in the destination. */
void ms_copy_spaced(void *to, int32_t to_step, const void *from, int32_t from_step, int32_t count,
                    int32_t bytes);

/* Replaces each NaN with its channel's last reading, if there has been one. `last` starts as zeros, and keeps
 * those readings between calls. out may be x. */
void ms_hold(const float *x, int32_t length, int32_t channels, int32_t *last, float *out);

#endif
