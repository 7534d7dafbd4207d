#pragma once

#include <vector>

namespace motesmith {

// This says where a step reads and writes. c has `lines` of `rows` of `columns` values, and each value sums
// some terms of a and b. A convolution has a term for each tap, and that of an image has a line for each of
// its rows.
struct MatrixLayout {
  struct Term {
    int a, b;
  };
  int lines = 1, rows = 1, columns = 1;
  int a_line = 0, a_row = 0, c_line = 0, c_row = 0;
  std::vector<Term> terms{{0, 0}};
};

// Every layer and gradient uses this one matrix product. In each line,
//
//   c[row][column] = start + the sum over terms and k of a[term.a + row * a_row + k * a_depth]
//                                                      * b[term.b + k * columns + column]
//
// No sum runs across lanes, so results do not depend on vector width.
struct Gemm {
  MatrixLayout layout;
  int depth = 1, a_depth = 1;
  // If set, sums start from c. Otherwise they start from the bias, or from zero without one.
  bool accumulate = false;
  bool relu = false;

  // `times` is the number of examples in the batch. It multiplies the rows, or with `accumulate` the depth.
  void run(const float* a, const float* b, const float* bias, float* c, int times = 1) const;
};

// Returns the product of a [rows][depth] matrix with a [depth][columns] one.
inline Gemm plain_gemm(int rows, int depth, int columns) {
  return {{.rows = rows, .columns = columns, .a_row = depth, .c_row = columns}, depth};
}

// Arrays given to any kernel here must be followed by this many readable floats, since processors without
// masked loads read a whole vector.
inline constexpr int kVectorSlack = 16;

}  // namespace motesmith
