/* SPDX-License-Identifier: 0BSD */
#include "ms_kernel_groups.h"

void ms_random_kernels(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                       const int16_t *groups, const int16_t *kernels, int16_t *scratch, int8_t *out) {
  ms_apply_groups(bank, x, mixes, groups, kernels, 0, 0, 0, scratch, out);
}
