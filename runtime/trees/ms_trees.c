/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_trees.h"

static int32_t find_leaf(const ms_trees_t *layout, const int8_t *x, const uint8_t *split, int32_t splits) {
  const int32_t bytes = layout->split_bytes, bits = layout->feature_bits, mask = (1 << bits) - 1;
  int32_t leaf = 0;
  while (splits > 0) {
    const int32_t link = split[1] | split[2] << 8 | (bytes > 3 ? split[3] << 16 : 0), left = link >> bits;
    if (x[link & mask] + 128 > split[0]) {
      split += left * bytes;
      leaf += left + 1;
      splits -= left + 1;
    } else {
      splits = left;
    }
    split += bytes;
  }
  return leaf;
}

void ms_trees(const ms_trees_t *layout, const int8_t *x, const uint8_t *code, const int8_t *rows,
              const int32_t *base, float scale, int32_t *sums, float *out) {
  const int32_t outputs = layout->outputs;
  for (int32_t o = 0; o < outputs; ++o) sums[o] = base[o];
  for (int32_t tree = 0, first_leaf = 0; tree < layout->trees; ++tree) {
    const int32_t splits = code[0] | code[1] << 8, leaf = find_leaf(layout, x, code + 2, splits);
    code += 2 + splits * layout->split_bytes;
    const int8_t *row = rows + (layout->shares_rows ? code[leaf] : first_leaf + leaf) * outputs;
    for (int32_t o = 0; o < outputs; ++o) sums[o] += row[o];
    if (layout->shares_rows) code += splits + 1;
    first_leaf += splits + 1;
  }
  for (int32_t o = 0; o < outputs; ++o) out[o] = (float)sums[o] * scale;
}
