/* SPDX-License-Identifier: 0BSD */
/* These kernels move data, and update the counters of state that persists between calls. */
#ifndef MS_MEMORY_H
#define MS_MEMORY_H

#include <stdint.h>

/* Lets a core that has no unaligned accesses move words. */
#ifdef __GNUC__
#define MS_ALIGNED(address) __builtin_assume_aligned(address, 4)
#else
#define MS_ALIGNED(address) (address)
#endif

/* These work a word at a time, which small C libraries' memcpy and memset do not. */
void ms_copy(void *to, const void *from, int32_t bytes);
void ms_fill(void *to, int32_t value, int32_t bytes);
/* Copies `count` items of `bytes` each. The items lie `from_step` bytes apart in the source, and `to_step`
 * apart in the destination. */
void ms_copy_spaced(void *to, int32_t to_step, const void *from, int32_t from_step, int32_t count,
                    int32_t bytes);

void ms_read_row(const void *table, const int32_t *row, int32_t row_bytes, void *out);
void ms_write_row(void *table, const int32_t *row, int32_t row_bytes, const void *values);
/* Adds one, but gives `restart` in place of `limit`. out may be count. */
void ms_count_up(const int32_t *count, int32_t limit, int32_t restart, int32_t *out);

#endif
