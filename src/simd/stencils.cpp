#include "simd/stencils.h"

#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/stencils.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {
namespace {

// Several rows at a time share each weight's load, and keep the additions from waiting for one another.
template <int height, class Part>
HWY_INLINE void filter_rows(Part lanes, const MatrixLayout& layout, int row, const float* a, const float* b,
                            Vector start, bool relu, float* c) {
  const ptrdiff_t a_row = layout.a_row, c_row = layout.c_row;
  for (; row + height <= layout.rows; row += height) {
    Vector sums[height];
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = start;
    for (const MatrixLayout::Term& term : layout.terms) {
      const Vector weight = lanes.get(b + term.b);
      const float* from = a + term.a + row * a_row;
#pragma GCC unroll 8
      for (int r = 0; r < height; ++r) sums[r] = hn::MulAdd(lanes.get(from + r * a_row), weight, sums[r]);
    }
#pragma GCC unroll 8
    for (int r = 0; r < height; ++r)
      lanes.put(c + (row + r) * c_row, relu ? hn::Max(sums[r], all(0)) : sums[r]);
  }
  if constexpr (height > 1) filter_rows<height / 2>(lanes, layout, row, a, b, start, relu, c);
}

template <int count, class Part>
HWY_INLINE void correlate_terms(Part lanes, const MatrixLayout& layout, size_t first, const float* a,
                                const float* c, float* b) {
  for (; first + count <= layout.terms.size(); first += count) {
    Vector sums[count];
    ptrdiff_t offsets[count];
#pragma GCC unroll 9
    for (int t = 0; t < count; ++t) {
      sums[t] = all(0);
      offsets[t] = layout.terms[first + t].a;
    }
    for (int line = 0; line < layout.lines; ++line) {
      const float *from = a + line * layout.a_line, *by = c + line * layout.c_line;
      for (int row = 0; row < layout.rows; ++row, from += layout.a_row, by += layout.c_row) {
        const Vector factor = lanes.get(by);
#pragma GCC unroll 9
        for (int t = 0; t < count; ++t) sums[t] = hn::MulAdd(lanes.get(from + offsets[t]), factor, sums[t]);
      }
    }
#pragma GCC unroll 9
    for (int t = 0; t < count; ++t) lanes.add(b + layout.terms[first + t].b, sums[t]);
  }
  if constexpr (count > 1) correlate_terms<(count + 1) / 2>(lanes, layout, first, a, c, b);
}

// A 3 x 3 stencil is computed along lines. These are the image's rows, unless they are too short to repay
// their start.
struct Walk {
  // Each step is in floats, from one pixel or tap to the next.
  struct Axis : Stencil3x3::Axis {
    ptrdiff_t in_step, out_step, tap_step;
  };
  Axis lines, along;

  explicit Walk(const Stencil3x3& of) {
    constexpr int kFewestColumns = 12;
    const ptrdiff_t channels = of.channels, tap = of.flips ? -channels : channels;
    lines = {of.down, of.across.in * channels, of.across.out * channels, 3 * tap};
    along = {of.across, channels, channels, tap};
    if (along.out < HWY_MIN(kFewestColumns, lines.out)) std::swap(lines, along);
  }
  bool has_output(int place) const { return static_cast<unsigned>(place) < static_cast<unsigned>(along.out); }
  ptrdiff_t tap(int index) const { return index / 3 * lines.tap_step + index % 3 * along.tap_step; }
};

// This reads the three lines of the input that one line of the result needs.
class ThreeLines {
 public:
  HWY_INLINE ThreeLines(const Walk& walk, const float* x, int line) {
    static constexpr float kZeros[kVectorSlack] = {};
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const int read = line + i - walk.lines.pad;
      const bool is_inside = read >= 0 && read < walk.lines.in;
      first_[i] = is_inside ? x + read * walk.lines.in_step : kZeros;
      step_[i] = is_inside ? walk.along.in_step : 0;
    }
  }
  HWY_INLINE Vector get(int line, int place) const {
    return hn::LoadU(Tag(), first_[line] + place * step_[line]);
  }

 private:
  const float* first_[3];
  ptrdiff_t step_[3];
};

// `body` gets the lanes, the offsets of a and of c, and the largest term there.
template <class Body>
HWY_INLINE void for_pools(const MatrixLayout& layout, const float* a, Body body) {
  for (int line = 0; line < layout.lines; ++line) {
    for (int row = 0; row < layout.rows; ++row) {
      const int at = line * layout.a_line + row * layout.a_row;
      for_lanes(layout.columns, [&](auto lanes) HWY_ATTR {
        Vector most = lanes.get(a + at + layout.terms[0].a);
        for (const MatrixLayout::Term& term : layout.terms) most = hn::Max(most, lanes.get(a + at + term.a));
        body(lanes, at, line * layout.c_line + row * layout.c_row, most);
      });
    }
  }
}

}  // namespace

void filter(const MatrixLayout& layout, const float* a, const float* b, const float* bias, bool relu,
            float* c) {
  for (int line = 0; line < layout.lines; ++line, a += layout.a_line, c += layout.c_line) {
    for_lanes(layout.columns, [&](auto lanes) HWY_ATTR {
      filter_rows<8>(lanes, layout, 0, a, b, bias ? lanes.get(bias) : all(0), relu, c);
    });
  }
}

void correlate(const MatrixLayout& layout, const float* a, const float* c, float* b) {
  for_lanes(layout.columns, [&](auto lanes) HWY_ATTR { correlate_terms<9>(lanes, layout, 0, a, c, b); });
}

// Each place along the input completes one output, and adds to the two after it.
void filter_3x3(const Stencil3x3& of, const float* x, const float* weights, const float* bias, bool relu,
                float* y) {
  const Vector floor = all(relu ? 0 : -INFINITY);
  const Walk walk(of);
  if (of.flips) weights += 8 * of.channels;
  for (int line = 0; line < walk.lines.out; ++line, y += walk.lines.out_step) {
    for_lanes(of.channels, [=](auto lanes) HWY_ATTR {
      Vector taps[9];
#pragma GCC unroll 9
      for (int tap = 0; tap < 9; ++tap) taps[tap] = lanes.get(weights + walk.tap(tap));
      const auto put = [&](int place, Vector sum) HWY_ATTR {
        place += walk.along.pad - 2;
        if (walk.has_output(place)) lanes.put(y + place * walk.along.out_step, hn::Max(floor, sum));
      };
      const ThreeLines lines(walk, x + lanes.at, line);
      const Vector start = bias ? lanes.get(bias) : all(0);
      Vector next = start, after = start;
      for (int place = 0; place < walk.along.in; ++place) {
        Vector sums[3] = {start, after, next};
#pragma GCC unroll 3
        for (int read = 0; read < 3; ++read) {
          const Vector in = lines.get(read, place);
#pragma GCC unroll 3
          for (int i = 0; i < 3; ++i) sums[i] = hn::MulAdd(in, taps[3 * read + i], sums[i]);
        }
        put(place, sums[2]);
        next = sums[1];
        after = sums[0];
      }
      put(walk.along.in, next);
      put(walk.along.in + 1, after);
    });
  }
}

void correlate_3x3(const Stencil3x3& of, const float* x, const float* dy, float* total) {
  // A block of lines stays in the L1 cache from one vector of channels to the next.
  constexpr int kBlockPixels = 64;
  const Walk walk(of);
  const int block = kBlockPixels / walk.along.out + 1;
  for (int first = 0; first < walk.lines.out; first += block) {
    for_lanes(of.channels, [=](auto lanes) HWY_ATTR {
      Vector sums[9];
#pragma GCC unroll 9
      for (Vector& sum : sums) sum = all(0);
      for (int line = first; line < HWY_MIN(first + block, walk.lines.out); ++line) {
        const auto gradient = [&](int place) HWY_ATTR {
          place += walk.along.pad;
          return walk.has_output(place)
                     ? lanes.get(dy + line * walk.lines.out_step + place * walk.along.out_step)
                     : all(0);
        };
        const ThreeLines lines(walk, x + lanes.at, line);
        Vector last = gradient(-1), before = gradient(-2);
        for (int place = 0; place < walk.along.in; ++place) {
          const Vector factors[3] = {gradient(place), last, before};
#pragma GCC unroll 3
          for (int read = 0; read < 3; ++read) {
            const Vector in = lines.get(read, place);
#pragma GCC unroll 3
            for (int i = 0; i < 3; ++i) sums[3 * read + i] = hn::MulAdd(in, factors[i], sums[3 * read + i]);
          }
          before = last;
          last = factors[0];
        }
      }
#pragma GCC unroll 9
      for (int tap = 0; tap < 9; ++tap) lanes.add(total + walk.tap(tap), sums[tap]);
    });
  }
}

void largest(const MatrixLayout& layout, const float* a, float* c) {
  for_pools(layout, a, [&](auto lanes, int, int c_at, Vector most) HWY_ATTR { lanes.put(c + c_at, most); });
}

void route(const MatrixLayout& layout, const float* a, const float* c, float* out) {
  for_pools(layout, a, [&](auto lanes, int at, int c_at, Vector most) HWY_ATTR {
    Vector unclaimed = lanes.get(c + c_at);
    for (const MatrixLayout::Term& term : layout.terms) {
      const auto wins = hn::Eq(lanes.get(a + at + term.a), most);
      lanes.put(out + at + term.a, hn::IfThenElseZero(wins, unclaimed));
      unclaimed = hn::IfThenZeroElse(wins, unclaimed);
    }
  });
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith::simd {

DISPATCHED(filter,
           (const MatrixLayout& layout, const float* a, const float* b, const float* bias, bool relu,
            float* c),
           layout, a, b, bias, relu, c)
DISPATCHED(correlate, (const MatrixLayout& layout, const float* a, const float* c, float* b), layout, a, c, b)
DISPATCHED(filter_3x3,
           (const Stencil3x3& of, const float* x, const float* weights, const float* bias, bool relu,
            float* y),
           of, x, weights, bias, relu, y)
DISPATCHED(correlate_3x3, (const Stencil3x3& of, const float* x, const float* dy, float* total), of, x, dy,
           total)
DISPATCHED(largest, (const MatrixLayout& layout, const float* a, float* c), layout, a, c)
DISPATCHED(route, (const MatrixLayout& layout, const float* a, const float* c, float* out), layout, a, c, out)

}  // namespace motesmith::simd
#endif
