#include "ops/features/summary.h"

#include <bit>
#include <numeric>
#include <set>

#include "ops/features/statistic.h"

namespace motesmith::ops {
namespace {

constexpr int kWantsQuartiles = MS_WANT_LOWER_QUARTILE | MS_WANT_MEDIAN | MS_WANT_UPPER_QUARTILE;
constexpr int kWantsAll = 2 * MS_WANT_ENTROPY - 1, kWantsSpread = kWantsAll & -MS_WANT_VARIANCE;

int with_needs(int wanted) {
  if ((wanted & kWantsSpread) != 0) wanted |= MS_WANT_MEAN;
  if ((wanted & MS_NEEDS_EXTREMES) != 0) wanted |= MS_WANT_EXTREMES;
  return wanted;
}

int rows_of(int wanted) { return std::popcount(1U * wanted) + ((wanted & MS_WANT_EXTREMES) != 0 ? 1 : 0); }

TensorType summary_type(const Node& node) {
  const int wanted = node.integer("wanted");
  node.require(wanted > 0 && wanted <= kWantsAll, "wants no statistic, or an unknown one");
  return floats({rows_of(with_needs(wanted)), signal_input(node).channels()});
}

void lower_summary(const Node& node, Lowering& to) {
  const int wanted = with_needs(node.integer("wanted"));
  const int length = node.in(0).rows(), channels = node.type.channels();
  const Place x = to.in(0), out = to.out();
  const auto row = [&](int statistic) {
    return out + summary_row(wanted, statistic) * node.type.row().bytes();
  };
  if ((wanted & MS_WANT_MEAN) != 0) to.call(KERNEL(ms_means_by_blocks)(x, length, channels, out));
  if ((wanted & kWantsQuartiles) != 0) {
    lower_order_statistics(node, to, wanted, row(MS_WANT_EXTREMES));
  } else if ((wanted & MS_WANT_EXTREMES) != 0) {
    to.call(KERNEL(ms_extremes)(x, length, channels, row(MS_WANT_EXTREMES)));
  }
  if ((wanted & kWantsSpread) == 0) return;
  const Place sums = to.scratch(floats({channels, MS_SPREAD_SUMS}));
  // Without the entropy, the kernel leaves the counts alone.
  const bool has_entropy = (wanted & MS_WANT_ENTROPY) != 0;
  const Place counts = to.scratch({Element::u16, {has_entropy ? channels * MS_BIN_PITCH : 1}});
  to.call(KERNEL(ms_spread_sums)(x, length, channels, wanted, out, counts, sums));
  if ((wanted & kWantsSpread) != MS_WANT_ENTROPY)
    to.call(KERNEL(ms_spread_statistics)(sums, length, channels, wanted, out, row(MS_WANT_VARIANCE)));
  if (has_entropy) to.call(KERNEL(ms_histogram_entropy)(counts, length, channels, row(MS_WANT_ENTROPY)));
}

// A statistic takes about half the work of a pass of its own.
int64_t summary_work(const Node& node) {
  const int wanted = with_needs(node.integer("wanted"));
  const int sorting = (wanted & kWantsQuartiles) != 0 ? std::bit_width(1U * node.in(0).rows()) : 0;
  return int64_t{node.in(0).count()} * (1 + rows_of(wanted & ~kWantsQuartiles) + sorting) / 2;
}

// These are the arguments of ms_ranked_keys and ms_interpolate_keys that choose the statistics.
struct Selection {
  int keys;
  std::vector<int32_t> gaps, places;
};

Selection selection_for(int length, int wanted) {
  // Places are counted in fourths. A channel's keys start with its extremes, and the ranks follow.
  constexpr int kFirstRanked = 2;
  std::vector<int32_t> places, gaps;
  if ((wanted & MS_WANT_EXTREMES) != 0) places = {0, 4};
  std::set<int> ranks;
  for (int quarter = 1; quarter <= 3; ++quarter) {
    if ((wanted & MS_WANT_LOWER_QUARTILE << (quarter - 1)) == 0) continue;
    const int place = quarter * (length - 1);
    ranks.insert({place / 4, (place + 3) / 4});
    const auto key = static_cast<int>(std::distance(ranks.begin(), ranks.find(place / 4)));
    places.push_back(4 * (kFirstRanked + key) + place % 4);
  }
  std::adjacent_difference(ranks.begin(), ranks.end(), std::back_inserter(gaps));
  gaps.push_back(-1);
  return {.keys = kFirstRanked + static_cast<int>(ranks.size()), .gaps = gaps, .places = places};
}

}  // namespace

extern const Op kSummary{
    .name = "summary",
    .inputs = 1,
    .type = summary_type,
    .lower = lower_summary,
    .work = summary_work,
};

Value summary(const Value& x, int wanted) { return make({&kSummary, {x}, {{"wanted", wanted}}}); }
int summary_row(int wanted, int statistic) { return rows_of(with_needs(wanted) & (statistic - 1)); }
bool summary_has(int wanted, int statistic) { return (with_needs(wanted) & statistic) != 0; }

void lower_order_statistics(const Node& node, Lowering& to, int wanted, const Place& out) {
  const auto [length, channels] = extent_of(node.in(0));
  const auto [keys, gaps, places] = selection_for(length, wanted);
  const Place gap_table = to.table("gaps", Tensor::of(gaps)),
              place_table = to.table("places", Tensor::of(places));
  const int groups = (length + 7) / 8, width = static_cast<int>(std::bit_ceil((groups + 3U) / 4));
  const Place scratch = to.scratch({Element::i32, {9 * (groups + width - 1)}});
  if (is_fixed(node))
    return to.call(
        KERNEL(ms_quartiles_fixed)(to.in(0), length, channels, width, gap_table, place_table, scratch, out));
  const Place ranked = to.scratch({Element::i32, {channels, keys}});
  to.call(KERNEL(ms_ranked_keys)(to.in(0), length, channels, width, gap_table, keys, scratch, ranked));
  to.call(
      KERNEL(ms_interpolate_keys)(ranked, channels, keys, place_table, static_cast<int>(places.size()), out));
}

}  // namespace motesmith::ops
