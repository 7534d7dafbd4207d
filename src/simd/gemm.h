#pragma once

#include <vector>

namespace motesmith {

// Where a step reads and writes: `lines` of `rows` of `columns` values of c, each from some terms of a and b.
// A convolution has a term for each tap, and an image's has a line for each of its rows.
struct MatrixLayout {
  struct Term {
    int a, b;
  };
  int lines = 1, rows = 1, columns = 1;
  int a_line = 0, a_row = 0, c_line = 0, c_row = 0;
  std::vector<Term> terms{{0, 0}};
};

// The one matrix product under every layer and gradient. In each line,
//
//   c[row][column] = start + the sum over terms and k of a[term.a + row * a_row + k * a_depth]
//                                                      * b[term.b + k * columns + column]
//
// No sum runs across lanes, so results do not depend on vector width.
struct Gemm {
  MatrixLayout layout;
  int depth = 1, a_depth = 1;
  bool accumulate = false;  // start from c; otherwise from the bias, or from zero without one
  bool relu = false;

  // `times` multiplies the rows, or with `accumulate` the depth: the examples of a batch.
  void run(const float* a, const float* b, const float* bias, float* c, int times = 1) const;
};

// Of [rows][depth] by [depth][columns].
inline Gemm plain_gemm(int rows, int depth, int columns) {
  return {{.rows = rows, .columns = columns, .a_row = depth, .c_row = columns}, depth};
}

// Arrays given to any kernel here must be followed by this many readable floats, since processors without
// masked loads read a whole vector.
inline constexpr int kVectorSlack = 16;

}  // namespace motesmith
