/* SPDX-License-Identifier: 0BSD */
#include "ms_kernel_groups.h"

void ms_running_kernels(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                        const int16_t *groups, const int16_t *kernels, int32_t stride, int16_t *state,
                        int16_t *scratch, int8_t *out) {
  const int32_t seen = state[0];
  state[0] = (int16_t)ms_smaller(seen + stride, bank->length);
  ms_apply_groups(bank, x, mixes, groups, kernels, stride, seen, state + 1, scratch, out);
}
