#include "simd/stencils.h"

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
DISPATCHED(largest, (const MatrixLayout& layout, const float* a, float* c), layout, a, c)
DISPATCHED(route, (const MatrixLayout& layout, const float* a, const float* c, float* out), layout, a, c, out)

}  // namespace motesmith::simd
#endif
