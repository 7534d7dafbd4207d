#include "simd/normalization.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "simd/workspace.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/normalization.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {
namespace {

// Rows are summed in blocks, so that a block is still in the L1 cache when its next columns are read.
constexpr int kBlockRows = 32;

// Several narrow rows are taken as one wide row, which fills whole vectors. The width does not depend on the
// processor, so neither does the order of a sum.
class WideRows {
 public:
  // `arrays` is the number of calls that will be made to `repeat` and `zeros`.
  WideRows(int rows, int columns, int arrays) : columns_(columns), floats_(ptrdiff_t{rows} * columns) {
    const int whole = std::lcm(columns, kVectorSlack);
    width_ = 4 * whole <= floats_ ? whole : columns;
    thread_local Workspace workspace;
    free_ = workspace.floats(static_cast<size_t>(arrays) * width_);
  }

  // Returns a wide row that has each column's value wherever that column lies.
  const float* repeat(const float* values) {
    for (int at = 0; at < width_; at += columns_) std::copy_n(values, columns_, free_ + at);
    return std::exchange(free_, free_ + width_);
  }
  float* zeros() { return std::exchange(free_, std::fill_n(free_, width_, 0.0F)); }
  // Writes each column's mean, given a wide row of sums.
  void average(const float* sums, float* out) const {
    const Vector share = all(static_cast<float>(columns_) / static_cast<float>(floats_));
    for_lanes(columns_, [&](auto lanes) HWY_ATTR {
      Vector sum = all(0);
      for (int at = 0; at < width_; at += columns_) sum = hn::Add(sum, lanes.get(sums + at));
      lanes.put(out, hn::Mul(sum, share));
    });
  }

  // `body` gets the lanes, and the offsets of a block's first row, of its end, and from row to row.
  template <class Body>
  HWY_INLINE void for_blocks(Body body) const {
    const ptrdiff_t width = width_, whole = floats_ - floats_ % width;
    for (ptrdiff_t at = 0; at < whole; at += kBlockRows * width) {
      const ptrdiff_t end = HWY_MIN(at + kBlockRows * width, whole);
      for_lanes(width_, [&](auto lanes) HWY_ATTR { body(lanes, at, end, width); });
    }
    for_lanes(static_cast<int>(floats_ - whole),
              [&](auto lanes) HWY_ATTR { body(lanes, whole, floats_, width); });
  }

 private:
  int columns_, width_ = 0;
  ptrdiff_t floats_;
  float* free_ = nullptr;
};

struct TwoSums {
  Vector first, second;
};

// `add` adds a row to the sums. Four rows have sums of their own, so that none waits for the one before it.
template <class Add>
HWY_INLINE TwoSums sum_block(ptrdiff_t at, ptrdiff_t end, ptrdiff_t step, Add add) {
  const TwoSums zeros{all(0), all(0)};
  TwoSums sums[4] = {zeros, zeros, zeros, zeros};
  for (; at + 3 * step < end; at += 4 * step) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) add(at + i * step, sums[i]);
  }
  for (; at < end; at += step) add(at, sums[0]);
  return {hn::Add(hn::Add(sums[0].first, sums[1].first), hn::Add(sums[2].first, sums[3].first)),
          hn::Add(hn::Add(sums[0].second, sums[1].second), hn::Add(sums[2].second, sums[3].second))};
}

HWY_INLINE Vector inverse_deviation(Vector variance, float epsilon) {
  return hn::Div(all(1), hn::Sqrt(hn::Add(variance, all(epsilon))));
}

// This holds a normalisation's constants as wide rows.
struct WideConstants {
  static constexpr int kArrays = 4;
  const float *mean, *variance, *gain, *offset;

  WideConstants(WideRows& wide, const Normalization& of)
      : mean(wide.repeat(of.moments)),
        variance(wide.repeat(of.moments + of.columns)),
        gain(wide.repeat(of.gain)),
        offset(wide.repeat(of.offset)) {}
};

// This holds the constants for one vector of columns, where y = x * scale + shift.
struct Columns {
  Vector mean, inverse, scale, shift;
  bool relu;

  template <class Part>
  HWY_INLINE Columns(Part lanes, const WideConstants& constants, const Normalization& of)
      : mean(lanes.get(constants.mean)),
        inverse(inverse_deviation(lanes.get(constants.variance), of.epsilon)),
        scale(hn::Mul(inverse, lanes.get(constants.gain))),
        shift(hn::NegMulAdd(mean, scale, lanes.get(constants.offset))),
        relu(of.relu) {}

  HWY_INLINE Vector result(Vector x) const { return hn::MulAdd(x, scale, shift); }
  HWY_INLINE Vector passed(Vector dy, Vector x) const {
    return relu ? hn::IfThenElseZero(hn::Gt(result(x), all(0)), dy) : dy;
  }
};

}  // namespace

void standardize(const float* x, int rows, int columns, const float* mean, const float* gain, float limit,
                 float* out) {
  WideRows wide(rows, columns, 2);
  const float *means = wide.repeat(mean), *gains = wide.repeat(gain);
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Vector centre = lanes.get(means), factor = lanes.get(gains);
    for (; at < end; at += step) {
      const Vector z = hn::Mul(hn::Sub(lanes.get(x + at), centre), factor);
      // As on the device, a NaN becomes the limit.
      lanes.put(out + at, hn::IfThenElse(hn::Lt(z, all(limit)), hn::Max(z, all(-limit)), all(limit)));
    }
  });
}

void scale_and_add_noise(float* x, int rows, int columns, const float* mean, float gain, const float* bound,
                         uint32_t seed) {
  WideRows wide(rows, columns, 2);
  const float *means = wide.repeat(mean), *bounds = wide.repeat(bound);
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Vector centre = lanes.get(means), most = lanes.get(bounds);
    for (; at < end; at += step) {
      const Vector draw =
          hn::MulSub(uniform_from(seed + static_cast<uint32_t>(at + lanes.at)), all(2), all(1));
      const Vector scaled = hn::MulAdd(hn::Sub(lanes.get(x + at), centre), all(gain), centre);
      lanes.put(x + at, hn::MulAdd(draw, most, scaled));
    }
  });
}

void moments(const float* x, int rows, int columns, float* out) {
  WideRows wide(rows, columns, 3);
  // Offsets from the first row keep the precision of a small variance on a large mean.
  const float* origins = wide.repeat(x);
  float *sums = wide.zeros(), *square_sums = wide.zeros();
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Vector origin = lanes.get(origins);
    const auto [sum, squares] = sum_block(at, end, step, [&](ptrdiff_t row, TwoSums& to) HWY_ATTR {
      const Vector offset = hn::Sub(lanes.get(x + row), origin);
      to = {hn::Add(to.first, offset), hn::MulAdd(offset, offset, to.second)};
    });
    lanes.add(sums, sum);
    lanes.add(square_sums, squares);
  });
  wide.average(sums, out);
  wide.average(square_sums, out + columns);
  for_lanes(columns, [=](auto lanes) HWY_ATTR {
    const Vector offset = lanes.get(out), variance = hn::NegMulAdd(offset, offset, lanes.get(out + columns));
    lanes.put(out, hn::Add(lanes.get(x), offset));
    lanes.put(out + columns, hn::Max(variance, all(0)));
  });
}

void normalize(const Normalization& of, float* out) {
  WideRows wide(of.rows, of.columns, WideConstants::kArrays);
  const WideConstants constants(wide, of);
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Columns these(lanes, constants, of);
    for (; at < end; at += step) {
      const Vector y = these.result(lanes.get(of.x + at));
      lanes.put(out + at, of.relu ? hn::Max(y, all(0)) : y);
    }
  });
}

void normalize_gradient_means(const Normalization& of, const float* dy, float* out) {
  WideRows wide(of.rows, of.columns, WideConstants::kArrays + 2);
  const WideConstants constants(wide, of);
  float *sums = wide.zeros(), *product_sums = wide.zeros();
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Columns these(lanes, constants, of);
    const auto [sum, products] = sum_block(at, end, step, [&](ptrdiff_t row, TwoSums& to) HWY_ATTR {
      const Vector x = lanes.get(of.x + row), passed = these.passed(lanes.get(dy + row), x);
      to = {hn::Add(to.first, passed), hn::MulAdd(passed, hn::Sub(x, these.mean), to.second)};
    });
    lanes.add(sums, sum);
    lanes.add(product_sums, hn::Mul(products, these.inverse));
  });
  wide.average(sums, out);
  wide.average(product_sums, out + of.columns);
}

void normalize_gradient(const Normalization& of, const float* dy, const float* gradient_means, float* out) {
  WideRows wide(of.rows, of.columns, WideConstants::kArrays + 2);
  const WideConstants constants(wide, of);
  const float *levels = wide.repeat(gradient_means), *slopes = wide.repeat(gradient_means + of.columns);
  wide.for_blocks([=](auto lanes, ptrdiff_t at, ptrdiff_t end, ptrdiff_t step) HWY_ATTR {
    const Columns these(lanes, constants, of);
    const Vector level = lanes.get(levels), slope = hn::Mul(lanes.get(slopes), these.inverse);
    for (; at < end; at += step) {
      const Vector x = lanes.get(of.x + at), trend = hn::MulAdd(hn::Sub(x, these.mean), slope, level);
      lanes.put(out + at, hn::Mul(hn::Sub(these.passed(lanes.get(dy + at), x), trend), these.scale));
    }
  });
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith::simd {

DISPATCHED(standardize,
           (const float* x, int rows, int columns, const float* mean, const float* gain, float limit,
            float* out),
           x, rows, columns, mean, gain, limit, out)
DISPATCHED(scale_and_add_noise,
           (float* x, int rows, int columns, const float* mean, float gain, const float* bound,
            uint32_t seed),
           x, rows, columns, mean, gain, bound, seed)
DISPATCHED(moments, (const float* x, int rows, int columns, float* out), x, rows, columns, out)
DISPATCHED(normalize, (const Normalization& of, float* out), of, out)
DISPATCHED(normalize_gradient_means, (const Normalization& of, const float* dy, float* out), of, dy, out)
DISPATCHED(normalize_gradient,
           (const Normalization& of, const float* dy, const float* gradient_means, float* out), of, dy,
           gradient_means, out)

}  // namespace motesmith::simd
#endif
