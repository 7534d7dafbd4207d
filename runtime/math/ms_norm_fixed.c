/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

/* Adds four bits to `root`, from `bit` down, as far as its square stays within `room` above `start`. */
static inline uint32_t refine(uint32_t root, uint32_t bit, uint32_t start, uint32_t room) {
  if ((root + bit) * (root + bit) - start <= room) root += bit;
  bit >>= 1;
  if ((root + bit) * (root + bit) - start <= room) root += bit;
  bit >>= 1;
  if ((root + bit) * (root + bit) - start <= room) root += bit;
  bit >>= 1;
  if ((root + bit) * (root + bit) - start <= room) root += bit;
  return root;
}

int32_t ms_norm_fixed(uint32_t x, uint32_t y, uint32_t z) {
  const uint32_t coarse = (x >> 6) * (x >> 6) + (y >> 6) * (y >> 6) + (z >> 6) * (z >> 6);
  const uint32_t fine = x * x + y * y + z * z;
  uint32_t root = refine(refine(0, 1 << 15, 0, coarse), 1 << 11, 0, coarse);
  root = refine(refine(root, 1 << 7, 0, coarse), 1 << 3, 0, coarse) << 6;
  /* The root so far is less than 256 too small. The full squares wrap around, but this close to the root
   * their differences are still exact. */
  const uint32_t start = root * root;
  return (int32_t)refine(refine(root, 1 << 7, start, fine - start), 1 << 3, start, fine - start);
}
