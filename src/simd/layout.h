#pragma once

#include <vector>

namespace motesmith {

// Arrays given to any kernel here must be followed by this many readable floats, since a kernel may read a
// whole vector where it needs only a part.
inline constexpr int kVectorSlack = 16;

// This is an image with zeros around it. `height` and `width` include the zeros.
struct PaddedImage {
  int rows = 1, columns = 1, channels = 1;
  int top = 0, left = 0, height = rows, width = columns;

  bool has_padding() const { return height != rows || width != columns; }
  int floats() const { return rows * columns * channels; }
  int padded_floats() const { return height * width * channels; }
  // Returns `count` images with their padding, which stay valid until this thread's next call. Images that
  // have no padding are read where they lie.
  const float* holding(const float* images, int count = 1) const;
};

// This says where a sliding window reads and writes. c has `lines` of `rows` of `columns` values, and each
// value comes from a term of a and b for each tap.
struct MatrixLayout {
  struct Term {
    int a, b;
  };
  int lines = 1, rows = 1, columns = 1;
  int a_line = 0, a_row = 0, c_line = 0, c_row = 0;
  std::vector<Term> terms{{0, 0}};
};

}  // namespace motesmith
