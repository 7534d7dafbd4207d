#include "simd/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/vectors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {

int lane_count() { return kLanes; }

void add(const float* a, const float* b, int count, bool relu, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    const Vector sum = hn::Add(lanes.get(a), lanes.get(b));
    lanes.put(out, relu ? hn::Max(sum, all(0)) : sum);
  });
}

void subtract(const float* a, const float* b, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, hn::Sub(lanes.get(a), lanes.get(b))); });
}

void multiply(const float* a, const float* b, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, hn::Mul(lanes.get(a), lanes.get(b))); });
}

void relu_gradient(const float* dy, const float* y, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    lanes.put(out, hn::IfThenElseZero(hn::Gt(lanes.get(y), all(0)), lanes.get(dy)));
  });
}

void dropout(const float* x, int count, float rate, uint32_t seed, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    // The mask is a hash of the index, so that the gradient finds the same mask without storing it.
    const auto kept = hn::Ge(uniform_from(seed + lanes.at), all(rate));
    lanes.put(out, hn::IfThenElseZero(kept, hn::Mul(lanes.get(x), all(1 / (1 - rate)))));
  });
}

void exp(const float* x, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, exponential(lanes.get(x))); });
}

void log(const float* x, int count, float offset, float* out) {
  for_lanes(count,
            [=](auto lanes) HWY_ATTR { lanes.put(out, hn::Log(Tag(), hn::Add(lanes.get(x), all(offset)))); });
}

void logistic(const float* x, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, logistic_of(lanes.get(x))); });
}

void softplus(const float* x, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    const Vector value = lanes.get(x);
    lanes.put(out, hn::Add(hn::Max(value, all(0)), hn::Log1p(Tag(), exponential(hn::Neg(hn::Abs(value))))));
  });
}

void tanh(const float* x, int count, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR { lanes.put(out, tanh_of(lanes.get(x))); });
}

void round(const float* x, int count, float step, float low, float high, float* out) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    const Vector within = hn::Min(hn::Max(lanes.get(x), all(low)), all(high));
    lanes.put(out, hn::Mul(hn::Round(hn::Mul(within, all(1 / step))), all(step)));
  });
}

void transpose(const float* x, int rows, int columns, float* out) {
  int whole_rows = 0, whole_columns = 0;
#if HWY_TARGET != HWY_SCALAR
  // Interleaving twice transposes a block of four by four.
  const hn::Full128<float> four;
  whole_rows = rows & ~3;
  whole_columns = columns & ~3;
  for (ptrdiff_t column = 0; column < whole_columns; column += 4) {
    for (ptrdiff_t row = 0; row < whole_rows; row += 4) {
      const auto line = [&](int i) HWY_ATTR { return hn::LoadU(four, x + (row + i) * columns + column); };
      const auto put_two = [&](int i, auto even, auto odd) HWY_ATTR {
        hn::StoreU(hn::InterleaveLower(four, even, odd), four, out + (column + i) * rows + row);
        hn::StoreU(hn::InterleaveUpper(four, even, odd), four, out + (column + i + 1) * rows + row);
      };
      const auto a = line(0), b = line(1), c = line(2), d = line(3);
      put_two(0, hn::InterleaveLower(four, a, c), hn::InterleaveLower(four, b, d));
      put_two(2, hn::InterleaveUpper(four, a, c), hn::InterleaveUpper(four, b, d));
    }
  }
#endif
  for (ptrdiff_t row = 0; row < rows; ++row) {
    for (ptrdiff_t column = row < whole_rows ? whole_columns : 0; column < columns; ++column)
      out[column * rows + row] = x[row * columns + column];
  }
}

void widen_range(const float* x, int count, float* low, float* high) {
  Vector least = all(*low), most = all(*high);
  for_lanes(count, [&](auto lanes) HWY_ATTR {
    least = hn::Min(least, lanes.get(x));
    most = hn::Max(most, lanes.get(x));
  });
  *low = HWY_MIN(hn::GetLane(hn::MinOfLanes(Tag(), least)), 0);
  *high = HWY_MAX(hn::GetLane(hn::MaxOfLanes(Tag(), most)), 0);
}

void add_rows(const float* x, int rows, int columns, float scale, float* total) {
  for_lanes(columns, [=](auto lanes) HWY_ATTR {
    // With two sums, each addition need not wait for the previous one.
    Vector even = all(0), odd = all(0);
    int row = 0;
    for (; row + 1 < rows; row += 2) {
      even = hn::Add(even, lanes.get(x + row * columns));
      odd = hn::Add(odd, lanes.get(x + (row + 1) * columns));
    }
    if (row < rows) even = hn::Add(even, lanes.get(x + row * columns));
    lanes.put(total, hn::MulAdd(hn::Add(even, odd), all(scale), lanes.get(total)));
  });
}

void repeat_row(const float* x, int rows, int columns, float scale, float* out) {
  for_lanes(columns, [=](auto lanes) HWY_ATTR {
    const Vector scaled = hn::Mul(lanes.get(x), all(scale));
    for (int row = 0; row < rows; ++row) lanes.put(out + row * columns, scaled);
  });
}

void adam(const Update& step, int count, float* weights, float* gradients, float* first, float* second,
          float* peaks) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    const Vector gradient = hn::Mul(lanes.get(gradients), all(step.gradient_scale));
    const Vector square = hn::Mul(gradient, gradient);
    const Vector mean = hn::MulAdd(all(step.first_decay), hn::Sub(lanes.get(first), gradient), gradient);
    Vector power = hn::MulAdd(all(step.second_decay), hn::Sub(lanes.get(second), square), square);
    lanes.put(first, mean);
    lanes.put(second, power);
    if (peaks) lanes.put(peaks, power = hn::Max(power, lanes.get(peaks)));
    const Vector direction = hn::Div(mean, hn::Add(hn::Sqrt(power), all(step.epsilon)));
    lanes.put(weights, hn::NegMulAdd(all(step.rate), direction, hn::Mul(lanes.get(weights), all(step.keep))));
    lanes.put(gradients, all(0));
  });
}

void sgd(const Update& step, int count, float* weights, float* gradients, float* velocities) {
  for_lanes(count, [=](auto lanes) HWY_ATTR {
    const Vector gradient = hn::Mul(lanes.get(gradients), all(step.gradient_scale));
    const Vector velocity = hn::MulAdd(all(step.first_decay), lanes.get(velocities), gradient);
    lanes.put(weights, hn::NegMulAdd(all(step.rate), velocity, hn::Mul(lanes.get(weights), all(step.keep))));
    lanes.put(velocities, velocity);
    lanes.put(gradients, all(0));
  });
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith::simd {

HWY_EXPORT(lane_count);
int lane_count() { return HWY_DYNAMIC_DISPATCH(lane_count)(); }

DISPATCHED(add, (const float* a, const float* b, int count, bool relu, float* out), a, b, count, relu, out)
DISPATCHED(subtract, (const float* a, const float* b, int count, float* out), a, b, count, out)
DISPATCHED(multiply, (const float* a, const float* b, int count, float* out), a, b, count, out)
DISPATCHED(relu_gradient, (const float* dy, const float* y, int count, float* out), dy, y, count, out)
DISPATCHED(dropout, (const float* x, int count, float rate, uint32_t seed, float* out), x, count, rate, seed,
           out)
DISPATCHED(exp, (const float* x, int count, float* out), x, count, out)
DISPATCHED(log, (const float* x, int count, float offset, float* out), x, count, offset, out)
DISPATCHED(logistic, (const float* x, int count, float* out), x, count, out)
DISPATCHED(softplus, (const float* x, int count, float* out), x, count, out)
DISPATCHED(transpose, (const float* x, int rows, int columns, float* out), x, rows, columns, out)
DISPATCHED(tanh, (const float* x, int count, float* out), x, count, out)
DISPATCHED(round, (const float* x, int count, float step, float low, float high, float* out), x, count, step,
           low, high, out)
DISPATCHED(widen_range, (const float* x, int count, float* low, float* high), x, count, low, high)
DISPATCHED(add_rows, (const float* x, int rows, int columns, float scale, float* total), x, rows, columns,
           scale, total)
DISPATCHED(repeat_row, (const float* x, int rows, int columns, float scale, float* out), x, rows, columns,
           scale, out)
DISPATCHED(adam,
           (const Update& step, int count, float* weights, float* gradients, float* first, float* second,
            float* peaks),
           step, count, weights, gradients, first, second, peaks)
DISPATCHED(sgd, (const Update& step, int count, float* weights, float* gradients, float* velocities), step,
           count, weights, gradients, velocities)

}  // namespace motesmith::simd
#endif
