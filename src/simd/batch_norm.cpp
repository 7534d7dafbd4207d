#include "simd/batch_norm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/batch_norm.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {
namespace {

// Rows are summed in blocks, so that a block is still in the L1 cache when its next columns are read.
constexpr int kBlockRows = 32;

// This holds the constants for one vector of columns, where y = x * scale + shift.
struct Columns {
  Vector mean, inverse, scale, shift;
  bool relu;

  template <class Part>
  HWY_INLINE Columns(Part lanes, const Normalization& of)
      : mean(lanes.get(of.moments)),
        inverse(hn::Div(all(1), hn::Sqrt(hn::Add(lanes.get(of.moments + of.columns), all(of.epsilon))))),
        scale(hn::Mul(inverse, lanes.get(of.gain))),
        shift(hn::NegMulAdd(mean, scale, lanes.get(of.offset))),
        relu(of.relu) {}

  HWY_INLINE Vector result(Vector x) const { return hn::MulAdd(x, scale, shift); }
  HWY_INLINE Vector passed(Vector dy, Vector x) const {
    return relu ? hn::IfThenElseZero(hn::Gt(result(x), all(0)), dy) : dy;
  }
};

// `body` gets the lanes, and the offsets of a block's first row and of its end.
template <class Body>
HWY_INLINE void for_blocks(int rows, int columns, Body body) {
  for (ptrdiff_t row = 0; row < rows; row += kBlockRows) {
    const ptrdiff_t end = HWY_MIN(row + kBlockRows, rows);
    for_lanes(columns, [&](auto lanes) HWY_ATTR { body(lanes, row * columns, end * columns); });
  }
}

HWY_INLINE void clear(float* out, int count) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, all(0)); });
}

}  // namespace

void moments(const float* x, int rows, int columns, float* out) {
  clear(out, 2 * columns);
  // Offsets from the first row keep the precision of a small variance on a large mean.
  for_blocks(rows, columns, [=](auto lanes, ptrdiff_t at, ptrdiff_t end) HWY_ATTR {
    const Vector origin = lanes.get(x);
    Vector sum = all(0), squares = all(0);
    for (; at < end; at += columns) {
      const Vector offset = hn::Sub(lanes.get(x + at), origin);
      sum = hn::Add(sum, offset);
      squares = hn::MulAdd(offset, offset, squares);
    }
    lanes.add(out, sum);
    lanes.add(out + columns, squares);
  });
  for_lanes(columns, [=](auto lanes) HWY_ATTR {
    const Vector share = all(1.0F / static_cast<float>(rows)), offset = hn::Mul(lanes.get(out), share);
    const Vector variance = hn::NegMulAdd(offset, offset, hn::Mul(lanes.get(out + columns), share));
    lanes.put(out, hn::Add(lanes.get(x), offset));
    lanes.put(out + columns, hn::Max(variance, all(0)));
  });
}

void normalize(const Normalization& of, float* out) {
  for_blocks(of.rows, of.columns, [=](auto lanes, ptrdiff_t at, ptrdiff_t end) HWY_ATTR {
    const Columns these(lanes, of);
    for (; at < end; at += of.columns) {
      const Vector y = these.result(lanes.get(of.x + at));
      lanes.put(out + at, of.relu ? hn::Max(y, all(0)) : y);
    }
  });
}

void normalize_gradient_means(const Normalization& of, const float* dy, float* out) {
  clear(out, 2 * of.columns);
  for_blocks(of.rows, of.columns, [=](auto lanes, ptrdiff_t at, ptrdiff_t end) HWY_ATTR {
    const Columns these(lanes, of);
    Vector sum = all(0), products = all(0);
    for (; at < end; at += of.columns) {
      const Vector x = lanes.get(of.x + at), passed = these.passed(lanes.get(dy + at), x);
      sum = hn::Add(sum, passed);
      products = hn::MulAdd(passed, hn::Sub(x, these.mean), products);
    }
    const Vector share = all(1.0F / static_cast<float>(of.rows));
    lanes.add(out, hn::Mul(sum, share));
    lanes.add(out + of.columns, hn::Mul(products, hn::Mul(share, these.inverse)));
  });
}

void normalize_gradient(const Normalization& of, const float* dy, const float* gradient_means, float* out) {
  for_blocks(of.rows, of.columns, [=](auto lanes, ptrdiff_t at, ptrdiff_t end) HWY_ATTR {
    const Columns these(lanes, of);
    const Vector level = lanes.get(gradient_means),
                 slope = hn::Mul(lanes.get(gradient_means + of.columns), these.inverse);
    for (; at < end; at += of.columns) {
      const Vector x = lanes.get(of.x + at), trend = hn::MulAdd(hn::Sub(x, these.mean), slope, level);
      lanes.put(out + at, hn::Mul(hn::Sub(these.passed(lanes.get(dy + at), x), trend), these.scale));
    }
  });
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith::simd {

DISPATCHED(moments, (const float* x, int rows, int columns, float* out), x, rows, columns, out)
DISPATCHED(normalize, (const Normalization& of, float* out), of, out)
DISPATCHED(normalize_gradient_means, (const Normalization& of, const float* dy, float* out), of, dy, out)
DISPATCHED(normalize_gradient,
           (const Normalization& of, const float* dy, const float* gradient_means, float* out), of, dy,
           gradient_means, out)

}  // namespace motesmith::simd
#endif
