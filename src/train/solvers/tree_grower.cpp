#include "train/solvers/tree_grower.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>

#include "base/cancel.h"

namespace motesmith {
namespace {

constexpr int kFeatureValues = 256;
// A gain below this share of a node's score may be only rounding.
constexpr float kLeastGainShare = 1e-5F;

}  // namespace

TreeGrower::TreeGrower(const TreeData& data, const TreeOptions& options, float ridge)
    : rows_(static_cast<int>(data.rows.size() / data.features)),
      outputs_(data.outputs),
      leaves_(std::min(options.leaves, ops::most_leaves(data.features))),
      tried_features_(
          std::clamp(static_cast<int>(std::lround(options.feature_share * data.features)), 1, data.features)),
      blocks_(data.outputs / 4 + 1),
      ridge_(ridge),
      columns_(data.rows.size()),
      features_(data.features),
      entries_(static_cast<size_t>(rows_) * blocks_),
      total_(blocks_),
      left_(blocks_),
      histogram_(kFeatureValues * blocks_) {
  std::iota(features_.begin(), features_.end(), 0);
  for (size_t row = 0, at = 0; at < data.rows.size(); ++row) {
    for (size_t f = 0; f < features_.size(); ++f) columns_[f * rows_ + row] = data.rows[at++] + 128;
  }
}

void TreeGrower::include(int row, const float* vector, float weight, float copies) {
  if (copies == 0) return;
  members_.push_back(row);
  Lanes* entry = &entries_[static_cast<size_t>(row) * blocks_];
  entry[0][0] = weight * copies;
  for (int lane = 1; lane <= outputs_; ++lane) entry[lane / 4][lane % 4] = vector[lane - 1] * copies;
}

// A count of blocks that is known when compiling keeps the running sums in registers.
template <int fixed_blocks>
void TreeGrower::try_feature(int feature, Split& best) {
  const int blocks = fixed_blocks > 0 ? fixed_blocks : blocks_;
  Lanes* const histogram = histogram_.data();
  const Lanes* const total = total_.data();
  const Lanes* entry = sample_entries_.data();
  const uint8_t* const values = column(feature);
  std::array<uint8_t, kFeatureValues> is_seen{}, seen;
  for (const int row : sample_) {
    const int bin = values[row];
    is_seen[bin] = 1;
#pragma GCC unroll 4
    for (int b = 0; b < blocks; ++b) histogram[bin * blocks + b] += *entry++;
  }
  int seen_count = 0;
  for (int bin = 0; bin < kFeatureValues; ++bin) {
    seen[seen_count] = bin;
    seen_count += is_seen[bin];
  }

  Lanes fixed_left[std::max(fixed_blocks, 1)];
  Lanes* const left = fixed_blocks > 0 ? fixed_left : left_.data();
  std::fill_n(left, blocks, Lanes{});
  for (int i = 0; i + 1 < seen_count; ++i) {
    Lanes left_squares{}, right_squares{};
#pragma GCC unroll 4
    for (int b = 0; b < blocks; ++b) {
      left[b] += std::exchange(histogram[seen[i] * blocks + b], Lanes{});
      const Lanes right = total[b] - left[b], is_vector{b == 0 ? 0.0F : 1.0F, 1, 1, 1};
      left_squares += left[b] * left[b] * is_vector;
      right_squares += right * right * is_vector;
    }
    const float left_weight = left[0][0] + ridge_,
                right_weight = std::max(total[0][0] - left[0][0], 0.0F) + ridge_;
    const Lanes parts = left_squares * right_weight + right_squares * left_weight;
    const float score = ((parts[0] + parts[2]) + (parts[1] + parts[3])) / (left_weight * right_weight);
    // A threshold halfway to the next value leaves the widest margin.
    if (score > best.gain) best = {score, feature, (seen[i] + seen[i + 1] - 1) / 2 - 128};
  }
  std::fill_n(histogram + seen[seen_count - 1] * blocks, blocks, Lanes{});
}

TreeGrower::Split TreeGrower::best_split(std::span<const int> rows, Random& random) {
  if (rows.size() < 2) return {};
  sample_.clear();
  sample_entries_.clear();
  std::ranges::fill(total_, Lanes{});
  const double share = std::min(1.0, kSampledRows / static_cast<double>(rows.size()));
  for (const int row : rows) {
    if (share < 1 && random.uniform() >= share) continue;
    sample_.push_back(row);
    for (int b = 0; b < blocks_; ++b)
      total_[b] += sample_entries_.emplace_back(entries_[static_cast<size_t>(row) * blocks_ + b]);
  }
  float squares = 0;
  for (int lane = 1; lane <= outputs_; ++lane)
    squares += total_[lane / 4][lane % 4] * total_[lane / 4][lane % 4];
  const float unsplit = squares / (total_[0][0] + ridge_), least = unsplit * (1 + kLeastGainShare);

  static constexpr std::array kForBlocks{&TreeGrower::try_feature<0>, &TreeGrower::try_feature<1>,
                                         &TreeGrower::try_feature<2>, &TreeGrower::try_feature<3>,
                                         &TreeGrower::try_feature<4>};
  const auto try_one = kForBlocks[blocks_ < std::ssize(kForBlocks) ? blocks_ : 0];
  Split best{least};
  // If one draw of features finds no split, a second follows, so that constant features seldom end a branch.
  const int most = std::min(2 * tried_features_ + 8, static_cast<int>(features_.size()));
  for (int i = 0; i < most && (i < tried_features_ || best.gain == least); ++i) {
    std::swap(features_[i], features_[i + random.below(features_.size() - i)]);
    (this->*try_one)(features_[i], best);
  }
  best.gain = best.gain > least ? static_cast<float>((best.gain - unsplit) / share) : 0;
  return best;
}

ops::Tree TreeGrower::grow(Random& random, const std::stop_token& cancel) {
  const auto is_worse = [](const Candidate& a, const Candidate& b) {
    return std::pair(a.split.gain, b.node) < std::pair(b.split.gain, a.node);
  };
  std::priority_queue<Candidate, std::vector<Candidate>, decltype(is_worse)> candidates;
  ops::Tree tree;
  const auto add_leaf = [&](int first, int count) {
    throw_if_cancelled(cancel);
    const int node = static_cast<int>(tree.size());
    tree.emplace_back();
    const Split split = best_split(std::span(members_).subspan(first, count), random);
    if (split.gain > 0) candidates.push({split, node, first, count});
    return node;
  };

  add_leaf(0, static_cast<int>(members_.size()));
  for (int leaves = 1; leaves < leaves_ && !candidates.empty(); ++leaves) {
    const auto [split, node, first, count] = candidates.top();
    candidates.pop();
    const auto begin = members_.begin() + first;
    const auto goes_left = [values = column(split.feature), last = split.threshold + 128](int row) {
      return values[row] <= last;
    };
    const int left_count = static_cast<int>(std::stable_partition(begin, begin + count, goes_left) - begin);
    const int left = add_leaf(first, left_count), right = add_leaf(first + left_count, count - left_count);
    tree[node] = {split.feature, split.threshold, left, right};
  }
  members_.clear();
  return tree;
}

}  // namespace motesmith
