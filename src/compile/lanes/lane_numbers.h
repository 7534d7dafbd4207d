// These stand in for C's numbers, with one window's value in each lane. No comparison is defined, so a kernel
// that branches on its data does not compile with them. Highway flips this guard for each instruction set.
#if defined(MOTESMITH_LANE_NUMBERS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOTESMITH_LANE_NUMBERS_H
#undef MOTESMITH_LANE_NUMBERS_H
#else
#define MOTESMITH_LANE_NUMBERS_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motesmith::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Real = hn::ScalableTag<float>;
using Signed = hn::RebindToSigned<Real>;
using Unsigned = hn::RebindToUnsigned<Real>;
constexpr int kLanes = hn::MaxLanes(Real());

struct Words {
  hn::Vec<Unsigned> lanes;

  HWY_INLINE Words(hn::Vec<Unsigned> values) : lanes(values) {}
  HWY_INLINE Words(uint32_t value) : lanes(hn::Set(Unsigned(), value)) {}
};

HWY_INLINE Words operator^(Words a, Words b) { return hn::Xor(a.lanes, b.lanes); }
HWY_INLINE Words operator>>(Words a, int bits) { return hn::ShiftRightSame(a.lanes, bits); }
HWY_INLINE void operator+=(Words& a, Words b) { a = hn::Add(a.lanes, b.lanes); }

struct Counts {
  uint16_t lanes[kLanes];

  HWY_INLINE Counts(uint16_t value) { std::fill_n(lanes, kLanes, value); }
};

struct Floats {
  hn::Vec<Real> lanes;

  HWY_INLINE Floats(hn::Vec<Real> values) : lanes(values) {}
  HWY_INLINE Floats(float value) : lanes(hn::Set(Real(), value)) {}
  // The words are below 2^31.
  HWY_INLINE explicit Floats(Words words)
      : lanes(hn::ConvertTo(Real(), hn::BitCast(Signed(), words.lanes))) {}
};

HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.lanes, b.lanes); }
HWY_INLINE void operator+=(Floats& a, Floats b) { a = a + b; }
HWY_INLINE void operator-=(Floats& a, Floats b) { a = a - b; }

// The runtime's helpers that choose between values.

HWY_INLINE Words ms_bits(Floats x) { return hn::BitCast(Unsigned(), x.lanes); }
HWY_INLINE Floats ms_abs(Floats x) { return hn::Abs(x.lanes); }

HWY_INLINE Floats ms_lesser(Floats a, Floats b) {
  return hn::IfThenElse(hn::Lt(a.lanes, b.lanes), a.lanes, b.lanes);
}

HWY_INLINE Floats ms_greater(Floats a, Floats b) {
  return hn::IfThenElse(hn::Gt(a.lanes, b.lanes), a.lanes, b.lanes);
}

HWY_INLINE Floats ms_sqrt(Floats x) {
  return hn::IfThenZeroElse(hn::Lt(x.lanes, hn::Set(Real(), 0x1p-126F)), hn::Sqrt(x.lanes));
}

// Calls a plain helper for each lane.
template <class Helper>
HWY_INLINE Floats lane_by_lane(Helper helper, Floats a, Floats b = 0.0F) {
  float first[kLanes], second[kLanes];
  hn::StoreU(a.lanes, Real(), first);
  hn::StoreU(b.lanes, Real(), second);
  for (int lane = 0; lane < kLanes; ++lane) {
    if constexpr (std::is_invocable_v<Helper, float>) {
      first[lane] = helper(first[lane]);
    } else {
      first[lane] = helper(first[lane], second[lane]);
    }
  }
  return hn::LoadU(Real(), first);
}

HWY_INLINE Floats ms_limited(Floats x) { return lane_by_lane(::ms_limited, x); }
HWY_INLINE Floats ms_ratio(Floats above, Floats below) { return lane_by_lane(::ms_ratio, above, below); }
HWY_INLINE Floats ms_bins_in_unit(Floats range) { return lane_by_lane(::ms_bins_in_unit, range); }
HWY_INLINE Floats ms_square_scale(Floats range, Floats per_bin) {
  return lane_by_lane(::ms_square_scale, range, per_bin);
}

HWY_INLINE void ms_count_bin(Counts* counts, Floats bin) {
  int32_t bins[kLanes];
  hn::StoreU(hn::ConvertTo(Signed(), bin.lanes), Signed(), bins);
  for (int lane = 0; lane < kLanes; ++lane) ++counts[bins[lane]].lanes[lane];
}

}  // namespace motesmith::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
