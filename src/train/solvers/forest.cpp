#include "train/solvers/forest.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "ops/ops.h"
#include "train/solvers/leaf_palette.h"
#include "train/solvers/tree_grower.h"

namespace motesmith {
namespace {

constexpr float kLargestLeafValue = 127;
// The ridge terms are in units of one row of average weight.
constexpr float kForestRidge = 1e-3F, kBoostingRidge = 1;
// A step is limited to this many logits or standard deviations before shrinkage, because Newton's steps
// overshoot where a class is unlikely.
constexpr float kLongestStep = 2;
constexpr double kBoostedRowShare = 0.6;
// These set how many leaves share a row of values. With more rows, the bytes would buy more accuracy as
// leaves. A forest's leaves are more alike than boosted ones.
constexpr int kForestLeavesPerRow = 64, kBoostedLeavesPerRow = 16;
// No class's share is less than this, so that no logit is infinite.
constexpr float kLeastClassShare = 1e-3F;

// Each row has a pull and a weight for each output. A leaf's value is the sum of its rows' pulls divided by
// the sum of their weights.
struct Pulls {
  std::vector<float> pulls, weights;
};

int row_count(const TreeData& data) { return static_cast<int>(data.rows.size() / data.features); }

// Class weights are scaled to average 1 a row.
Pulls target_pulls(const TreeData& data) {
  Pulls result{{data.targets.begin(), data.targets.end()}, std::vector<float>(data.targets.size(), 1)};
  if (!data.classes) return result;
  const double total = std::accumulate(data.targets.begin(), data.targets.end(), 0.0);
  ensure(total > 0, "some class has weight");
  for (float& pull : result.pulls) pull = static_cast<float>(pull / total * row_count(data));
  for (size_t at = 0; at < result.pulls.size(); at += data.outputs) {
    const float* row = &result.pulls[at];
    std::fill_n(&result.weights[at], data.outputs, std::accumulate(row, row + data.outputs, 0.0F));
  }
  return result;
}

std::vector<int> leaves_reached(const ops::Tree& tree, const TreeData& data) {
  std::vector<int> reached(row_count(data));
  for (size_t row = 0; row < reached.size(); ++row) {
    const int8_t* x = &data.rows[row * data.features];
    int at = 0;
    while (tree[at].left != 0) at = x[tree[at].feature] > tree[at].threshold ? tree[at].right : tree[at].left;
    reached[row] = at;
  }
  return reached;
}

// Leaf values come from all the rows, since those that did not choose the splits make them less overfitted.
std::vector<LeafTarget> leaf_targets(ops::Tree& tree, const std::vector<int>& reached, const Pulls& rows,
                                     int outputs, float ridge, float steps_per_unit) {
  std::vector<double> pulls(tree.size() * outputs), weights(pulls.size(), ridge);
  for (size_t row = 0; row < reached.size(); ++row) {
    for (int o = 0; o < outputs; ++o) {
      pulls[reached[row] * outputs + o] += rows.pulls[row * outputs + o];
      weights[reached[row] * outputs + o] += rows.weights[row * outputs + o];
    }
  }
  std::vector<LeafTarget> ideals;
  for (size_t node = 0; node < tree.size(); ++node) {
    if (tree[node].left != 0) continue;
    LeafTarget& ideal = ideals.emplace_back(LeafTarget{&tree[node]});
    for (size_t at = node * outputs; at < (node + 1) * outputs; ++at) {
      ideal.values.push_back(static_cast<float>(pulls[at] / weights[at] * steps_per_unit));
      ideal.costs.push_back(static_cast<float>(weights[at]));
    }
  }
  return ideals;
}

int palette_rows(const TreeData& data, const TreeOptions& options) {
  const int64_t leaves = int64_t{options.trees} * options.leaves;
  const int64_t rows =
      2 * data.outputs + leaves / (options.boosted ? kBoostedLeavesPerRow : kForestLeavesPerRow);
  return static_cast<int>(std::min<int64_t>(rows, ops::kSharedLeaves));
}

Value forest_result(const Value& x, const std::vector<ops::Tree>& forest, int outputs, bool classes,
                    float unit) {
  const auto count = static_cast<float>(forest.size());
  const auto base =
      classes ? static_cast<int32_t>(std::ceil(kLeastClassShare * kLargestLeafValue * count)) : 0;
  const Value mean = ops::trees(x, forest, std::vector(outputs, base), unit / count);
  return classes ? ops::compress(mean) : mean;
}

Value grow_bagged(const Value& x, const TreeData& data, const TreeOptions& options,
                  const std::stop_token& cancel) {
  const int rows = row_count(data);
  const Pulls targets = target_pulls(data);
  TreeGrower grower(data, options, kForestRidge);
  Random random(options.seed);
  std::vector<ops::Tree> forest(options.trees);
  std::vector<LeafTarget> ideals;
  for (ops::Tree& tree : forest) {
    std::vector<float> copies(rows);
    for (int draw = 0; draw < rows; ++draw) ++copies[random.below(rows)];
    for (int row = 0; row < rows; ++row) {
      const size_t at = static_cast<size_t>(row) * data.outputs;
      grower.include(row, &targets.pulls[at], targets.weights[at], copies[row]);
    }
    tree = grower.grow(random, cancel);
    std::ranges::move(leaf_targets(tree, leaves_reached(tree, data), targets, data.outputs, kForestRidge, 1),
                      std::back_inserter(ideals));
  }

  float largest = data.classes ? 1 : 1e-6F;
  for (const LeafTarget& ideal : ideals) {
    for (const float value : ideal.values) largest = std::max(largest, std::abs(value));
  }
  for (LeafTarget& ideal : ideals) {
    for (float& value : ideal.values) value *= kLargestLeafValue / largest;
    ideal.leaf->values = ideal.rounded();
  }
  if (data.classes) LeafPalette().serve(ideals, palette_rows(data, options));
  return forest_result(x, forest, data.outputs, data.classes, largest / kLargestLeafValue);
}

// Computes the negative gradients and the curvatures of the loss, where the outputs are sums * unit.
void set_newton_pulls(const TreeData& data, const Pulls& targets, const std::vector<int32_t>& sums,
                      float unit, Pulls& out) {
  std::vector<float> odds(data.outputs);
  for (size_t at = 0; at < sums.size(); at += data.outputs) {
    if (!data.classes) {
      for (size_t i = at; i < at + data.outputs; ++i)
        out.pulls[i] = targets.pulls[i] - static_cast<float>(sums[i]) * unit;
      continue;
    }
    const int32_t top = *std::max_element(&sums[at], &sums[at] + data.outputs);
    float total = 0;
    for (int o = 0; o < data.outputs; ++o)
      total += odds[o] = std::exp(static_cast<float>(sums[at + o] - top) * unit);
    for (int o = 0; o < data.outputs; ++o) {
      // The floor keeps subnormal numbers, which are slow, out of the sums.
      const float share = std::max(odds[o] / total, 1e-7F), expected = targets.weights[at] * share;
      out.pulls[at + o] = targets.pulls[at + o] - expected;
      out.weights[at + o] = expected * (1 - share);
    }
  }
}

// Returns the best constant prediction, which is the classes' log shares, or the targets' means.
std::vector<int32_t> boosting_base(const TreeData& data, const Pulls& targets, float unit) {
  std::vector<int32_t> base;
  for (int o = 0; o < data.outputs; ++o) {
    double sum = 0;
    for (size_t at = o; at < targets.pulls.size(); at += data.outputs) sum += targets.pulls[at];
    const auto mean = static_cast<float>(sum / row_count(data));
    const float value = data.classes ? std::log(mean + kLeastClassShare) : mean;
    base.push_back(static_cast<int32_t>(std::lround(std::clamp(value / unit, -1e9F, 1e9F))));
  }
  return base;
}

// Each tree corrects the stored values of those before it, so rounding and sharing leaves cost little.
Value grow_boosted(const Value& x, const TreeData& data, const TreeOptions& options,
                   const std::stop_token& cancel) {
  const int rows = row_count(data), outputs = data.outputs;
  const float unit = options.shrinkage * kLongestStep / kLargestLeafValue;
  const Pulls targets = target_pulls(data);
  const std::vector<int32_t> base = boosting_base(data, targets, unit);
  std::vector<int32_t> sums;
  for (int row = 0; row < rows; ++row) sums.insert(sums.end(), base.begin(), base.end());

  TreeGrower grower(data, options, kBoostingRidge);
  Random random(options.seed);
  LeafPalette palette;
  Pulls newton = targets;
  std::vector<ops::Tree> forest;
  for (int64_t count = 1; count <= options.trees; ++count) {
    set_newton_pulls(data, targets, sums, unit, newton);
    for (int row = 0; row < rows; ++row) {
      if (random.uniform() >= kBoostedRowShare) continue;
      const size_t at = static_cast<size_t>(row) * outputs;
      const float* weights = &newton.weights[at];
      grower.include(row, &newton.pulls[at], std::accumulate(weights, weights + outputs, 0.0F), 1);
    }
    ops::Tree& tree = forest.emplace_back(grower.grow(random, cancel));
    const std::vector<int> reached = leaves_reached(tree, data);
    const auto ideals =
        leaf_targets(tree, reached, newton, outputs, kBoostingRidge, kLargestLeafValue / kLongestStep);
    if (data.classes) {
      // The palette grows fast at first, because early trees need rows at once, but keeps room for the
      // different rows of later trees.
      const double share = std::sqrt(static_cast<double>(count) / options.trees);
      palette.serve(ideals, static_cast<int>(std::ceil(share * palette_rows(data, options))));
    } else {
      for (const LeafTarget& ideal : ideals) ideal.leaf->values = ideal.rounded();
    }
    for (size_t row = 0; row < reached.size(); ++row) {
      for (int o = 0; o < outputs; ++o) sums[row * outputs + o] += tree[reached[row]].values[o];
    }
  }
  return ops::trees(x, forest, base, unit);
}

}  // namespace

Value grow_trees(const Value& x, const TreeData& data, const TreeOptions& options,
                 const std::stop_token& cancel) {
  ensure(data.features == x->type.count() && data.outputs > 0 && !data.rows.empty() &&
             data.rows.size() % data.features == 0 &&
             data.targets.size() == data.rows.size() / data.features * data.outputs,
         "trees grow on whole rows, each with its targets");
  ensure(std::ranges::all_of(data.targets,
                             [&](float t) { return std::isfinite(t) && (t >= 0 || !data.classes); }),
         "targets are finite, and classes' weights are not negative");
  ensure(options.trees > 0 && options.leaves > 0 && options.feature_share > 0 && options.shrinkage > 0,
         "the options of trees are positive");
  return options.boosted ? grow_boosted(x, data, options, cancel) : grow_bagged(x, data, options, cancel);
}

Value least_trees(const Value& x, int outputs, bool classes, const TreeOptions& options) {
  const std::vector forest(options.trees, ops::Tree{{.values = std::vector<int8_t>(outputs)}});
  return forest_result(x, forest, outputs, classes && !options.boosted, 1);
}

// The constants are fitted to timings.
double growing_work(int rows, int features, int outputs, const TreeOptions& options) {
  // Both kinds of ensemble choose splits on about the same share of the rows.
  const double members = kBoostedRowShare * rows, leaves = std::min<double>(options.leaves, members + 1);
  const double depth = 1.3 * std::log2(leaves) + 1;
  const int lanes = 4 * (outputs / 4 + 1);
  const double binned = std::min(members * depth, 2 * leaves * TreeGrower::kSampledRows);
  const double tried_features = std::max(1.0, 1.0 * options.feature_share * features);
  const double splitting = tried_features * (binned * (16 + 1.5 * lanes) + leaves * (6000 + 800 * lanes));
  const double updating = rows * (150 * depth + (options.boosted ? 250 : 80) * outputs);
  return options.trees * (splitting + updating) + 20.0 * rows * features;
}

}  // namespace motesmith
