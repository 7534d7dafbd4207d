// These are the host's twins of the two microkernels that take most of the time of scoring an int8 network.
// They give the same bits as the plain ones, which the host's build renames, and they are never exported.
extern "C" {
#include "ms_steps.h"
void ms_multiply_panel_plain(const int16_t *w, const int16_t *x, int32_t depth, int32_t pixels,
                             ms_panel_sums_t *sums);
void ms_dot_plain(const ms_dot_t *dot);
}

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/int8_products.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motesmith::host::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void multiply_panel(const int16_t *w, const int16_t *x, int32_t depth, int32_t pixels,
                    ms_panel_sums_t *sums) {
  ms_multiply_panel_plain(w, x, depth, pixels, sums);
}

void multiply_row(const ms_dot_t *dot) { ms_dot_plain(dot); }

#else

namespace hn = hwy::HWY_NAMESPACE;
// A vector holds four inputs of a panel, or of a column's two pixels.
using Halves = hn::FixedTag<int16_t, 8>;
using Words = hn::FixedTag<int32_t, 4>;

// Adds up products, with each neighbouring two in one word.
struct Sums {
  hn::Vec<Words> first, second;

  HWY_INLINE Sums() : first(hn::Zero(Words())), second(first) {}
  HWY_INLINE void add(hn::Vec<Halves> a, hn::Vec<Halves> b) {
    first = hn::ReorderWidenMulAccumulate(Words(), a, b, first, second);
  }
  // Writes the sums of the panel's two pairs of filters.
  HWY_INLINE void finish(uint32_t &pair0, uint32_t &pair1) const {
    const auto words = hn::RearrangeToOddPlusEven(first, second);
    const auto total = hn::Add(words, hn::Shuffle1032(words));
    pair0 = static_cast<uint32_t>(hn::GetLane(total));
    pair1 = static_cast<uint32_t>(hn::ExtractLane(total, 1));
  }
};

HWY_INLINE hn::Vec<Halves> low_bytes(hn::Vec<Halves> pairs) {
  return hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs));
}

// The first pair of filters meets the first pixel, and the second pair the second. The pixels then swap.
void multiply_panel(const int16_t *w, const int16_t *x, int32_t depth, int32_t /*pixels*/,
                    ms_panel_sums_t *sums) {
  Sums lows, pairs, swapped_lows, swapped_pairs;
  for (int at = 0; at < 2 * depth; at += 8) {
    const auto weights = hn::LoadU(Halves(), w + at), low = low_bytes(weights),
               in = hn::LoadU(Halves(), x + at);
    const auto swapped = hn::BitCast(Halves(), hn::Shuffle2301(hn::BitCast(Words(), in)));
    lows.add(low, in);
    pairs.add(weights, in);
    swapped_lows.add(low, swapped);
    swapped_pairs.add(weights, swapped);
  }
  lows.finish(sums[0].low0, sums[1].low1);
  pairs.finish(sums[0].pair0, sums[1].pair1);
  swapped_lows.finish(sums[1].low0, sums[0].low1);
  swapped_pairs.finish(sums[1].pair0, sums[0].pair1);
}

// With no inputs left, the plain kernel only scales the sums.
void multiply_row(const ms_dot_t *dot) {
  const hn::RebindToUnsigned<hn::Repartition<int8_t, Halves> > bytes;
  // This puts the inputs in the high bytes, in the order of the weights.
  const uint8_t places[16] = {0, 0, 2, 2, 0, 0, 2, 2, 1, 1, 3, 3, 1, 1, 3, 3};
  const auto order = hn::LoadU(bytes, places);
  ms_dot_t rest = *dot;
  rest.depth = 0;
  rest.panels = 1;
  for (int panel = 0; panel < dot->panels; ++panel) {
    const int16_t *w = dot->weights + panel * (dot->panel_bytes / 2);
    Sums lows, pairs;
    for (int at = 0; at < dot->depth; at += 4) {
      int32_t four = 0;
      hwy::CopyBytes<4>(dot->x + at, &four);
      const auto spread = hn::TableLookupBytes(hn::BitCast(bytes, hn::Set(Words(), four)), order);
      const auto weights = hn::LoadU(Halves(), w + 2 * at),
                 in = hn::ShiftRight<8>(hn::BitCast(Halves(), spread));
      lows.add(low_bytes(weights), in);
      pairs.add(weights, in);
    }
    uint32_t low[2], pair[2];
    lows.finish(low[0], low[1]);
    pairs.finish(pair[0], pair[1]);
    int32_t starts[4];
    for (int filter = 0; filter < 4; ++filter) {
      const auto sum = static_cast<int32_t>(low[filter / 2]);
      starts[filter] = ms_wrapping_add(dot->starts[4 * panel + filter],
                                       filter % 2 == 0 ? sum : ms_high_sum(pair[filter / 2], sum));
    }
    rest.starts = starts;
    ms_dot_plain(&rest);
    rest.out = static_cast<int8_t *>(rest.out) + (dot->scales ? 4 : sizeof(starts));
    if (dot->scales) rest.scales += 4 * dot->scale_step;
  }
}

#endif

}  // namespace motesmith::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith::host {

HWY_EXPORT(multiply_panel);
HWY_EXPORT(multiply_row);

extern "C" void ms_multiply_panel(const int16_t *w, const int16_t *x, int32_t depth, int32_t pixels,
                                  ms_panel_sums_t *sums) {
  HWY_DYNAMIC_DISPATCH(multiply_panel)(w, x, depth, pixels, sums);
}

extern "C" void ms_dot(const ms_dot_t *dot) { HWY_DYNAMIC_DISPATCH(multiply_row)(dot); }

}  // namespace motesmith::host
#endif
