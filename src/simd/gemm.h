#pragma once

#include <vector>

#include "simd/layout.h"

namespace motesmith {

// Every layer and gradient uses this one matrix product. For each row,
//
//   c[row.other + column] = start + the sum over steps of a[row.a + step.a] * b[step.other + column]
//
// A convolution has a row for each pixel, and a step for each weight of a filter. Its weight gradient swaps
// the two. No sum runs across lanes, so float32 results do not depend on vector width.
class Gemm {
 public:
  struct Offset {
    int a = 0, other = 0;
  };
  using Offsets = std::vector<Offset>;

  // This describes the product for one example.
  struct Description {
    Offsets rows, steps;
    int columns = 1;
    PaddedImage a;  // The offsets count from the start of the padding.
    // The examples are this many floats apart in c, or in b if their products are summed.
    int example_floats = 0;
    bool sums_examples = false;
    // If set, sums start from c. Otherwise they start from the bias, or from zero without one.
    bool accumulates = false;
    bool relu = false;
  };
  explicit Gemm(Description one);

  // With `allows_bfloat16`, a and b may be rounded to 8 significant bits, where that is quicker. The sums are
  // always float32.
  void run(const float* a, const float* b, const float* bias, float* c, int examples = 1,
           bool allows_bfloat16 = false) const;

 private:
  // Small examples are taken several at a time, so the rows or the steps are those of `examples_` of them.
  Description group_;
  int examples_ = 1;
};

// Returns `count` copies of the offsets, each moved from the last by `step`.
Gemm::Offsets repeated(const Gemm::Offsets& offsets, int count, Gemm::Offset step);

// Describes the product of a [rows][depth] matrix with a [depth][columns] one.
Gemm::Description plain_product(int rows, int depth, int columns);

// True if this processor multiplies bfloat16 numbers faster than float32 ones.
bool has_fast_bfloat16();

}  // namespace motesmith
