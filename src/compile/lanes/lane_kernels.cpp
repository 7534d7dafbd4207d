// The device's own sources are compiled here again, with a vector in place of each float.
#include "compile/lanes/lane_kernels.h"

#include <bit>
#include <cstring>

extern "C" {
#include "ms_limit.h"
#include "ms_spread.h"
#include "ms_thumb2.h"
}

#include "graph/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compile/lanes/lane_kernels.cpp"
#include <hwy/foreach_target.h>

#include "compile/lanes/lane_numbers.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::lanes::HWY_NAMESPACE {

#undef MS_CHANNEL_H
#define float Floats
#include "runtime/features/float/ms_autocorrelation.c"
#include "runtime/features/float/ms_band_sums.c"
#include "runtime/features/float/ms_centroid.c"
#include "runtime/features/float/ms_correlation.c"
#include "runtime/features/float/ms_energy.c"
#include "runtime/features/float/ms_magnitude.c"
#include "runtime/features/float/ms_mean.c"
#include "runtime/features/float/ms_mean_change.c"
#include "runtime/features/summary/ms_extremes.c"
#include "runtime/features/summary/ms_means_by_blocks.c"
#include "runtime/features/summary/ms_periodogram.c"
#include "runtime/features/summary/ms_spread_statistics.c"
#include "runtime/features/summary/ms_taper.c"
#include "runtime/math/ms_channel_mean.c"
#include "runtime/math/ms_comoment.c"
#include "runtime/nn/float/ms_subtract_f32.c"
#include "runtime/signal/float/ms_biquads.c"
// In this one, the unsigned integers also differ from window to window.
#define uint32_t Words
#define uint16_t Counts
#include "runtime/features/summary/ms_spread_sums.c"
#undef uint16_t
#undef uint32_t
#undef float

using Keys = hn::Vec<Signed>;

// Batcher's merge exchange, whose comparisons do not depend on the values.
void sort_keys(Keys* keys, int count) {
  const int top = static_cast<int>(std::bit_ceil(1U * count)) / 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, start = 0, gap = p; gap > 0; gap = q - p, q /= 2, start = p) {
      for (int first = start; first + gap < count; first += 2 * p) {
        for (int i = first; i < std::min(first + p, count - gap); ++i) {
          const Keys low = keys[i], high = keys[i + gap];
          keys[i] = hn::Min(low, high);
          keys[i + gap] = hn::Max(low, high);
        }
      }
    }
  }
}

// The device's merges take another path for each window. Any sort finds the same keys.
void ms_ranked_keys(const Floats* x, int32_t length, int32_t channels, int32_t /*width*/, const int32_t* gaps,
                    int32_t /*keys*/, Keys* scratch, Keys* out) {
  for (int c = 0; c < channels; ++c) {
    for (int row = 0; row < length; ++row) {
      const Keys bits = hn::BitCast(Signed(), x[row * channels + c].lanes);
      scratch[row] = hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(Signed(), INT32_MAX)));
    }
    sort_keys(scratch, length);
    *out++ = scratch[0];
    *out++ = scratch[length - 1];
    for (int i = 0, rank = 0; gaps[i] >= 0; ++i) *out++ = scratch[rank += gaps[i]];
  }
}

void ms_copy(void* to, const void* from, int32_t bytes) { std::memmove(to, from, bytes * kLanes); }
void ms_fill(void* to, int32_t value, int32_t bytes) { std::memset(to, value, bytes * kLanes); }
void ms_copy_spaced(void* to, int32_t to_step, const void* from, int32_t from_step, int32_t count,
                    int32_t bytes) {
  ::ms_copy_spaced(to, to_step * kLanes, from, from_step * kLanes, count, bytes * kLanes);
}

#define FORM(kernel) \
  { #kernel, call_with < kernel> }

const LaneKernels* kernels() {
  static const LaneKernels kKernels{
      kLanes,
      {FORM(ms_autocorrelation), FORM(ms_band_sums), FORM(ms_biquads), FORM(ms_centroid),
       FORM(ms_correlation), FORM(ms_energy), FORM(ms_extremes), FORM(ms_magnitude), FORM(ms_mean),
       FORM(ms_mean_change), FORM(ms_means_by_blocks), FORM(ms_periodogram), FORM(ms_ranked_keys),
       FORM(ms_spread_statistics), FORM(ms_spread_sums), FORM(ms_subtract_f32), FORM(ms_taper)},
      {FORM(ms_copy), FORM(ms_copy_spaced), FORM(ms_fill)}};
  return &kKernels;
}

}  // namespace motesmith::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith {
namespace lanes {
HWY_EXPORT(kernels);
const LaneKernels* dispatched() { return HWY_DYNAMIC_DISPATCH(kernels)(); }
}  // namespace lanes

const LaneKernels& lane_kernels() { return *lanes::dispatched(); }

}  // namespace motesmith
#endif
