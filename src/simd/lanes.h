// These are helpers for element-wise kernels. Highway compiles a file once for each instruction set, and
// flips this guard between them.
#if defined(MOTESMITH_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOTESMITH_LANES_H
#undef MOTESMITH_LANES_H
#else
#define MOTESMITH_LANES_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());

// This accesses one vector from each of several arrays, at the same index in each.
template <bool partial>
struct Lanes {
  int at, count;

  HWY_INLINE Vector get(const float* from) const {
    return partial ? hn::MaskedLoad(hn::FirstN(Tag(), count), Tag(), from + at) : hn::LoadU(Tag(), from + at);
  }
  HWY_INLINE void put(float* to, Vector values) const {
    if (partial) {
      hn::BlendedStore(values, hn::FirstN(Tag(), count), Tag(), to + at);
    } else {
      hn::StoreU(values, Tag(), to + at);
    }
  }
  HWY_INLINE void add(float* to, Vector values) const { put(to, hn::Add(get(to), values)); }
};

template <class Body>
HWY_INLINE void for_lanes(int count, Body body) {
  int at = 0;
  for (; at + kLanes <= count; at += kLanes) body(Lanes<false>{at, kLanes});
  if (at < count) body(Lanes<true>{at, count - at});
}

HWY_INLINE Vector all(float value) { return hn::Set(Tag(), value); }

// Each lane gets a number in [0, 1) that is a hash of its index, counted from `first`.
HWY_INLINE Vector uniform_from(uint32_t first) {
  const hn::RebindToUnsigned<Tag> words;
  auto hash = hn::Add(hn::Iota(words, 0), hn::Set(words, first));
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), hn::Set(words, 0x85EBCA6BU));
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<13>(hash)), hn::Set(words, 0xC2B2AE35U));
  return hn::Mul(hn::ConvertTo(Tag(), hn::BitCast(hn::RebindToSigned<Tag>(), hn::ShiftRight<8>(hash))),
                 all(0x1p-24F));
}

// Computes exp(x) to about 2 parts in 10^7, with x clamped to +-80. It multiplies a power of two by a Taylor
// series for the rest.
HWY_INLINE Vector exponential(Vector x) {
  const hn::RebindToSigned<Tag> integers;
  const Vector within = hn::Min(hn::Max(x, all(-80)), all(80));
  // Adding this leaves the nearest whole number in the lowest bits.
  const Vector rounder = all(0x1.8p23F), shifted = hn::MulAdd(within, all(1.44269504F), rounder);
  const Vector rest = hn::NegMulAdd(hn::Sub(shifted, rounder), all(0.69314718F), within);
  Vector series = all(1.0F / 720);
#pragma GCC unroll 6
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    series = hn::MulAdd(series, rest, all(term));
  return hn::BitCast(
      Tag(), hn::Add(hn::BitCast(integers, series), hn::ShiftLeft<23>(hn::BitCast(integers, shifted))));
}

HWY_INLINE Vector logistic_of(Vector x) { return hn::Div(all(1), hn::Add(all(1), exponential(hn::Neg(x)))); }
HWY_INLINE Vector tanh_of(Vector x) { return hn::MulSub(all(2), logistic_of(hn::Add(x, x)), all(1)); }

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Defines `name`, which calls the form of it for this processor.
#define DISPATCHED(name, parameters, ...) \
  HWY_EXPORT(name);                       \
  void name parameters { HWY_DYNAMIC_DISPATCH(name)(__VA_ARGS__); }

#endif
