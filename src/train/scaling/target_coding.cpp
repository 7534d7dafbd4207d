#include "train/scaling/target_coding.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "ops/rules/symbolic.h"
#include "train/scaling/scaling.h"
#include "train/solvers/ridge.h"

namespace motesmith {
namespace {

constexpr int kMostTrendInputs = 256, kFewestSignalRows = 16, kMostSignalChannels = 32;
constexpr size_t kFewestTrendRows = 16, kMostTrendRows = 2048, kMostTrendFloats = 2'000'000;
// The trend follows an input this far from the middle of its training range, in halves of that range.
constexpr float kTrendReach = 5;
// A trend must reach this R² to be worth its cycles. One that first averages a whole signal is slower, so it
// needs more.
constexpr double kLeastTrendR2 = 0.02, kLeastAveragedR2 = 0.3;
// A perfect trend leaves only rounding error, so the residual's scale is at least this share of the spread.
constexpr double kLeastRestShare = 1e-3;
// A companded target ends this far beyond its training range, which is a factor of twenty.
constexpr double kCompandedHeadroom = 3;

bool is_narrow(const Value& x) { return x->type.count() <= kMostTrendInputs; }

bool is_raw_signal(const Value& x) {
  return x->type.rows() >= kFewestSignalRows && x->type.channels() <= kMostSignalChannels;
}

// True if the trend only multiplies each input by a weight, which costs little.
bool has_cheap_trend(const Value& x) { return is_narrow(x) && !is_raw_signal(x); }

// Returns the trend's inputs: all of x or, if that is too wide, each channel's mean. A raw signal adds its
// amplitudes and its latest readings. An image gives null.
Value trend_inputs(const Value& x) {
  if (x->type.shape.size() > 2 || x->type.channels() > kMostTrendInputs) return nullptr;
  if (has_cheap_trend(x)) return ops::flatten(x);
  std::vector<Value> parts{is_narrow(x) ? ops::flatten(x) : named(ops::mean(x), "trend")};
  if (!is_raw_signal(x)) return parts[0];
  parts.push_back(named(ops::mean_deviation(x), "trend"));
  if (!is_narrow(x)) parts.push_back(ops::flatten(ops::slice_rows(x, x->type.rows() - 1, 1)));
  return named(ops::concat(parts), "trend");
}

Value linear_layer(const Value& x, const std::vector<LinearFit>& fits) {
  const int width = x->type.count(), outputs = static_cast<int>(fits.size());
  std::vector<float> weights;
  for (int i = 0; i < width; ++i) {
    for (const LinearFit& fit : fits) weights.push_back(static_cast<float>(fit.weights[i]));
  }
  return named(ops::dense(x, ops::constant(Tensor::of(weights, {width, outputs})), ops::zeros({outputs})),
               "trend");
}

// A trend's graph has no bias. That is added last, since a target may be a small signal on a large offset.
struct Trend {
  std::optional<Graph> graph;
  std::vector<Companding> targets;
  double error = 0;  // This combines the targets' median errors, each divided by its spread.
};

class TrendFitter {
 public:
  TrendFitter(const Value& x, const LabelledRows& data, std::span<const float> values,
              std::span<const Distribution> targets, std::span<const int> rows)
      : x_(x),
        inputs_(trend_inputs(x)),
        width_(inputs_->type.count()),
        values_(values),
        targets_(targets),
        rows_(even_sample(rows, std::max(kMostTrendFloats / data.width, kMostTrendRows))),
        table_(run_rows({{x}, {inputs_}}, data, rows_)) {
    for (size_t i = 0; i < width_; ++i) columns_.push_back(distribution_of(column_of(table_, width_, i)));
    // The inputs are clamped, because one row with an outlier would otherwise decide the slope.
    for (size_t at = 0; at < rows_.size(); ++at) {
      size_t i = 0;
      while (i < width_ && table_[at * width_ + i] >= columns_[i].low &&
             table_[at * width_ + i] <= columns_[i].high)
        ++i;
      if (i == width_) fitted_.push_back(at);
    }
    if (2 * fitted_.size() < rows_.size()) {
      fitted_.resize(rows_.size());
      std::iota(fitted_.begin(), fitted_.end(), 0);
    }
    fitted_ = even_sample(fitted_, kMostTrendRows);
  }

  bool has_heavy_inputs() const {
    return std::ranges::any_of(columns_, [](const Distribution& column) { return column.tail > kHeavyTail; });
  }

  Trend fit(const std::vector<Companding>& targets, bool compands_inputs) const {
    std::vector<Companding> compandings;
    std::vector<float> middles, gains;
    for (const Distribution& column : columns_) {
      const Companding& companding = compandings.emplace_back(
          compands_inputs && column.tail > kHeavyTail ? companding_for(column) : Companding{});
      const double low = companding(column.low), high = companding(column.high);
      middles.push_back(static_cast<float>((low + high) / 2));
      gains.push_back(high - low > 1e-30 ? static_cast<float>(2 / (high - low)) : 0);
    }
    std::vector<float> scaled;
    std::vector<double> wanted;
    for (const size_t at : fitted_) {
      for (size_t i = 0; i < width_; ++i) {
        const double value = (compandings[i](table_[at * width_ + i]) - middles[i]) * gains[i];
        scaled.push_back(static_cast<float>(std::clamp<double>(value, -kTrendReach, kTrendReach)));
      }
      for (size_t t = 0; t < targets.size(); ++t)
        wanted.push_back(targets[t](values_[rows_[at] * targets.size() + t]));
    }
    std::vector<LinearFit> fits = fit_ridge(scaled, width_, wanted, targets.size());
    Trend trend{.targets = targets};
    bool helps = false;
    for (size_t t = 0; t < fits.size(); ++t) {
      trend.error += median_error(fits[t], scaled, targets[t], t);
      if (fits[t].r2 > (has_cheap_trend(x_) ? kLeastTrendR2 : kLeastAveragedR2)) {
        helps = true;
      } else {
        std::ranges::fill(fits[t].weights, 0);
      }
    }
    const Value within_reach =
        ops::standardize(ops::compand(inputs_, compandings), middles, gains, kTrendReach);
    if (helps) trend.graph = {{x_}, {linear_layer(named(within_reach, "trend"), fits)}};
    return trend;
  }

 private:
  double median_error(const LinearFit& fit, std::span<const float> scaled, Companding companding,
                      size_t target) const {
    std::vector<double> errors;
    for (size_t i = 0; i < fitted_.size(); ++i) {
      const double answer =
          std::inner_product(fit.weights.begin(), fit.weights.end(), &scaled[i * width_], fit.bias);
      errors.push_back(
          std::abs(companding.inverse(answer) - values_[rows_[fitted_[i]] * targets_.size() + target]));
    }
    std::ranges::sort(errors);
    return targets_[target].spread > 0 ? errors[errors.size() / 2] / targets_[target].spread : 0;
  }

  Value x_, inputs_;
  size_t width_;
  std::span<const float> values_;
  std::span<const Distribution> targets_;
  std::vector<int> rows_;
  std::vector<float> table_;
  std::vector<Distribution> columns_;
  std::vector<size_t> fitted_;
};

Value floats_of(const std::vector<float>& values) { return ops::constant(Tensor::of(values)); }

// Applies Companding::inverse to each target that has a gain.
Value expanded(const Value& y, const std::vector<Companding>& targets, float limit) {
  std::vector<float> is_plain, halves, units, centres;
  for (const Companding& target : targets) {
    is_plain.push_back(target.gain == 0 ? 1 : 0);
    halves.push_back(target.gain == 0 ? 0 : 0.5F);
    units.push_back(target.gain == 0 ? 0 : 1 / target.gain);
    centres.push_back(target.centre);
  }
  const Value half = ops::standardize(y, std::vector<float>(targets.size()), halves, limit / 2),
              size = ops::absolute(half);
  const Value grown =
      ops::subtract(ops::exponential(ops::add(size, half)), ops::exponential(ops::subtract(size, half)));
  return ops::add(ops::add(ops::multiply(grown, floats_of(units)), floats_of(centres)),
                  ops::multiply(y, floats_of(is_plain)));
}

}  // namespace

TargetCoding::TargetCoding(std::span<const float> values, int width, std::span<const int> rows,
                           std::span<const float> weights) {
  standardize(std::vector<double>(values.begin(), values.end()), rows, weights, std::vector<double>(width));
}

TargetCoding TargetCoding::fit(const Value& x, const LabelledRows& data, std::span<const float> values,
                               int width, std::span<const int> rows) {
  std::vector<Distribution> targets;
  Trend trend;
  for (int t = 0; t < width; ++t) {
    std::vector<float> column;
    for (const int row : rows) column.push_back(values[row * width + t]);
    const Distribution& target = targets.emplace_back(distribution_of(column));
    trend.targets.push_back(target.tail > kHeavyTail ? companding_for(target) : Companding{});
  }
  if (trend_inputs(x) && rows.size() >= kFewestTrendRows) {
    const TrendFitter fitter(x, data, values, targets, rows);
    trend = fitter.fit(trend.targets, true);
    // A sum of heavy-tailed inputs is linear as it is, while a product or a power is linear in logarithms.
    if (fitter.has_heavy_inputs() || std::ranges::max(trend.targets, {}, &Companding::gain).gain > 0) {
      if (const Trend plain = fitter.fit(std::vector<Companding>(width), false);
          plain.error < trend.error / 2)
        trend = plain;
    }
  }

  TargetCoding coding;
  coding.trend_ = trend.graph;
  coding.compandings_ = trend.targets;
  std::vector<int> all(values.size() / width);
  std::iota(all.begin(), all.end(), 0);
  const std::vector<float> explained =
      trend.graph ? run_rows(*trend.graph, data, all) : std::vector<float>(values.size());
  std::vector<double> rest(values.size()), floors;
  for (size_t i = 0; i < rest.size(); ++i) rest[i] = trend.targets[i % width](values[i]) - explained[i];
  for (int t = 0; t < width; ++t) {
    const Companding& companding = trend.targets[t];
    floors.push_back(kLeastRestShare * (companding.gain > 0 ? 1 : targets[t].spread));
    if (companding.gain == 0) continue;
    const double reach =
        std::max(companding(targets[t].high), -companding(targets[t].low)) + kCompandedHeadroom;
    coding.companded_limit_ = std::max(coding.companded_limit_, static_cast<float>(reach));
  }
  coding.standardize(rest, rows, {}, floors);
  return coding;
}

void TargetCoding::assume_trend(const Value& x) {
  if (!has_cheap_trend(x) || !trend_inputs(x)) return;
  Random random(0);
  std::vector<float> numbers(x->type.count());
  std::vector<LinearFit> fits(means_.size());
  for (float& number : numbers) {
    number = static_cast<float>(random.uniform());
    for (LinearFit& fit : fits) fit.weights.push_back(random.uniform());
  }
  const Value scaled =
      ops::standardize(trend_inputs(x), numbers, {numbers.rbegin(), numbers.rend()}, kTrendReach);
  trend_ = {{x}, {linear_layer(named(scaled, "trend"), fits)}};
}

void TargetCoding::standardize(std::span<const double> rest, std::span<const int> rows,
                               std::span<const float> weights, std::span<const double> floors) {
  const size_t width = floors.size();
  const auto count = static_cast<double>(rows.size());
  coded_.resize(rest.size());
  for (size_t t = 0; t < width; ++t) {
    double mean = 0, variance = 0;
    for (const int row : rows) mean += rest[row * width + t] / count;
    for (const int row : rows) variance += std::pow(rest[row * width + t] - mean, 2) / count;
    means_.push_back(static_cast<float>(mean));
    const float standard_deviation = standard_deviations_.emplace_back(
        static_cast<float>(std::max(std::sqrt(variance), floors[t])) / (weights.empty() ? 1 : weights[t]));
    for (size_t at = t; standard_deviation > 0 && at < rest.size(); at += width)
      coded_[at] =
          static_cast<float>(std::clamp((rest[at] - means_.back()) / standard_deviation, -1e30, 1e30));
  }
}

Value TargetCoding::decoded(const Value& x, const Value& output) const {
  Value sum = ops::multiply(output, floats_of(standard_deviations_));
  if (trend_) sum = ops::add(outputs_for(*trend_, {x})[0], sum);
  sum = ops::add(sum, floats_of(means_));
  return named(is_companded() ? expanded(sum, compandings_, companded_limit_) : sum, "values");
}

bool TargetCoding::is_companded() const { return companded_limit_ > 0; }

double TargetCoding::unit() const {
  const double sum = std::reduce(standard_deviations_.begin(), standard_deviations_.end(), 0.0);
  return sum > 0 ? sum / static_cast<double>(standard_deviations_.size()) : 1;
}

}  // namespace motesmith
