#include "simd/gemm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/gemm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motesmith::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());
// A tile keeps this many sums in registers. AVX-512 has 32 registers, and the other instruction sets have 16.
constexpr int kSums = kLanes >= 16 ? 24 : 12;

struct Operands {
  const Gemm& gemm;
  int rows, depth;
  const float *a, *b, *bias;
  float* c;
};

// Computes a block of c of `height` rows and `width` vectors, of which the last may be partial. A `pitch`
// other than 0 is the distance between a's rows, which frees the registers that would address them.
template <int height, int width, bool partial, int pitch>
HWY_NOINLINE void tile(const Operands& on, int row, int column) {
  const Tag tag;
  const Gemm& gemm = on.gemm;
  const ptrdiff_t a_row = pitch != 0 ? pitch : gemm.layout.a_row, a_depth = gemm.a_depth;
  const ptrdiff_t columns = gemm.layout.columns, c_row = gemm.layout.c_row;
  const auto last = hn::FirstN(tag, columns - column - (width - 1) * kLanes);
  const auto load = [&](const float* from, int v) HWY_ATTR {
    return partial && v == width - 1 ? hn::MaskedLoad(last, tag, from + v * kLanes)
                                     : hn::LoadU(tag, from + v * kLanes);
  };

  float* c = on.c + row * c_row + column;
  Vector sums[height][width];
#pragma GCC unroll 4
  for (int v = 0; v < width; ++v) {
    const Vector start = on.bias ? load(on.bias + column, v) : hn::Zero(tag);
#pragma GCC unroll 16
    for (int r = 0; r < height; ++r) sums[r][v] = gemm.accumulate ? load(c + r * c_row, v) : start;
  }

  for (const MatrixLayout::Term& term : gemm.layout.terms) {
    const float* a = on.a + term.a + row * a_row;
    const float* b = on.b + term.b + column;
    for (int k = on.depth; k > 0; --k, a += a_depth, b += columns) {
      Vector from_b[width];
#pragma GCC unroll 4
      for (int v = 0; v < width; ++v) from_b[v] = load(b, v);
#pragma GCC unroll 16
      for (int r = 0; r < height; ++r) {
        const Vector from_a = hn::Set(tag, a[r * a_row]);
#pragma GCC unroll 4
        for (int v = 0; v < width; ++v) sums[r][v] = hn::MulAdd(from_a, from_b[v], sums[r][v]);
      }
    }
  }

  const bool relu = gemm.relu;
#pragma GCC unroll 16
  for (int r = 0; r < height; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < width; ++v) {
      const Vector result = relu ? hn::Max(sums[r][v], hn::Zero(tag)) : sums[r][v];
      if (partial && v == width - 1) {
        hn::BlendedStore(result, last, tag, c + r * c_row + v * kLanes);
      } else {
        hn::StoreU(result, tag, c + r * c_row + v * kLanes);
      }
    }
  }
}

template <int height, int width, bool partial, int pitch>
void tiles_from(const Operands& on, int row, int column) {
  for (; row + height <= on.rows; row += height) tile<height, width, partial, pitch>(on, row, column);
  if constexpr (height > 1) tiles_from<(height + 1) / 2, width, partial, pitch>(on, row, column);
}

template <int width, bool partial>
void strip(Operands on, int column) {
  const MatrixLayout& layout = on.gemm.layout;
  constexpr int kHeight = HWY_MIN(kSums / width, 8), kTallHeight = kSums >= 16 ? 16 : 8;
  for (int line = 0; line < layout.lines; ++line, on.a += layout.a_line, on.c += layout.c_line) {
    if (width == 1 && layout.a_row == 1) {
      tiles_from<kTallHeight, 1, partial, 1>(on, 0, column);
    } else if (width == 1 && layout.a_row == kLanes) {
      tiles_from<kTallHeight, 1, partial, kLanes>(on, 0, column);
    } else {
      tiles_from<kHeight, width, partial, 0>(on, 0, column);
    }
  }
}

}  // namespace

void multiply(const Gemm& gemm, const float* a, const float* b, const float* bias, float* c, int times) {
  const int rows = gemm.layout.rows * (gemm.accumulate ? 1 : times), columns = gemm.layout.columns;
  const Operands on{gemm, rows, gemm.depth * (gemm.accumulate ? times : 1), a, b, bias, c};
  int column = 0;
  for (; column + 2 * kLanes <= columns; column += 2 * kLanes) strip<2, false>(on, column);
  const int left = columns - column;
  if (left > kLanes) {
    strip<2, true>(on, column);
  } else if (left == kLanes) {
    strip<1, false>(on, column);
  } else if (left > 0) {
    strip<1, true>(on, column);
  }
}

}  // namespace motesmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith {

HWY_EXPORT(multiply);

void Gemm::run(const float* a, const float* b, const float* bias, float* c, int times) const {
  HWY_DYNAMIC_DISPATCH(multiply)(*this, a, b, bias, c, times);
}

}  // namespace motesmith
#endif
