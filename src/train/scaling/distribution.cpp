#include "train/scaling/distribution.h"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "train/labelled_rows.h"

namespace motesmith {
namespace {

constexpr size_t kQuantileSample = 2048, kFewValues = 5;
// With fewer values than these, outliers cannot be told from usual values.
constexpr size_t kFewestForOutliers = 8, kFewestForTails = 32;
// A gap is the ratio between two successive distances from the median.
constexpr double kLevelGap = 1.5, kOutlierGap = 4, kSentinelGap = 10, kModeGap = 15, kConstantGap = 100;
// Values count as one if they differ by less than this share of their distance from the median.
constexpr double kSameShare = 0.002;
// Four fifths of a normal distribution lie within this many standard deviations.
constexpr double kFourFifths = 1.28;

template <class Number>
double quantile_of(std::span<const Number> sorted, double share) {
  return sorted[static_cast<size_t>(share * static_cast<double>(sorted.size()))];
}

// This holds the values that lie furthest from the median, nearest first. Sorting only those keeps this fast.
class Tails {
 public:
  explicit Tails(std::span<const float> values) : sample_(even_sample(values, kQuantileSample)) {
    boost::sort::pdqsort_branchless(sample_.begin(), sample_.end());
    median_ = quantile_of<float>(sample_, 0.5);
    distances_.resize(sample_.size());
    std::ranges::transform(sample_, distances_.begin(), [&](float value) { return distance(value); });
    const auto middle = distances_.begin() + std::ssize(distances_) / 2;
    std::reverse(distances_.begin(), middle);
    std::inplace_merge(distances_.begin(), middle, distances_.end());
    const double fence = distances_[std::min(before_gap(kLevelGap), distances_.size() * 49 / 50) - 1];
    for (const float value : values) {
      if (distance(value) > fence) {
        far_.push_back(value);
      } else {
        edge_ = std::max(edge_, distance(value));
      }
    }
    std::ranges::sort(far_, {}, [&](float value) { return distance(value); });
  }

  double median() const { return median_; }
  double distance(float value) const { return std::abs(value - median_); }
  std::span<const float> far() const { return far_; }
  // Returns the distance of the last value that is nearer than far value `index`.
  double distance_before(size_t index) const { return index == 0 ? edge_ : distance(far_[index - 1]); }
  bool follows_gap(size_t index, double gap) const {
    return distance_before(index) > 0 && distance(far_[index]) >= gap * distance_before(index);
  }

  // True if the far values from `first` on are one value, or one on each side of the median.
  bool is_constant_from(size_t first) const {
    std::array<double, 2> nearest{};
    return std::ranges::all_of(far().subspan(first), [&](float value) {
      double& own = nearest[value > median_ ? 1 : 0];
      if (own == 0) own = distance(value);
      return distance(value) <= own * (1 + kSameShare);
    });
  }

  // Returns the spread, or that of the larger group if the values form two groups that lie far apart.
  double spread() const {
    return quantile_of<double>(std::span(distances_).first(before_gap(kModeGap)), 0.8) / kFourFifths;
  }

  double rare_distance(double reach) const {
    return quantile_of<double>({distances_.begin(), std::ranges::upper_bound(distances_, reach)}, 0.995);
  }

  double small_size() const {
    const std::span<const float> positive(std::ranges::upper_bound(sample_, 0.0F), sample_.end());
    return positive.empty() ? 0 : quantile_of(positive, 0.02);
  }

 private:
  // Counts the sampled values before the first gap of this ratio in the sample's outer part.
  size_t before_gap(double gap) const {
    size_t count = distances_.size() * 11 / 20 + 1;
    while (count < distances_.size() &&
           (distances_[count - 1] == 0 || distances_[count] < gap * distances_[count - 1]))
      ++count;
    return count;
  }

  std::vector<float> sample_, far_;
  std::vector<double> distances_;
  double median_ = 0, edge_ = 0;
};

size_t first_outlier(const Tails& tails) {
  const std::span<const float> far = tails.far();
  for (size_t i = 0; i < far.size(); ++i) {
    if (!tails.follows_gap(i, kOutlierGap)) continue;
    if (far.size() - i <= kFewValues) return i;
    if ((is_error_code(far[i]) || tails.follows_gap(i, kConstantGap)) && tails.is_constant_from(i)) return i;
  }
  return far.size();
}

// Returns the distance at which rare levels start, which is beyond the widest gap that has any behind it.
double start_of_levels(const Tails& tails, size_t end) {
  double start = 0, widest = kLevelGap;
  for (size_t i = 0; i < end && i + kFewValues < tails.far().size(); ++i) {
    if (!tails.follows_gap(i, widest) || tails.is_constant_from(i)) continue;
    start = tails.distance(tails.far()[i]);
    widest = start / tails.distance_before(i);
  }
  return start;
}

// Offsets from a value that is near the others keep the precision of a small variance on a large mean.
Distribution moments_within(std::span<const float> values, double origin, double reach) {
  double count = 0, sum = 0, squares = 0, low = HUGE_VAL, high = -HUGE_VAL;
  for (const double value : values) {
    const double offset = value - origin;
    if (std::abs(offset) > reach) continue;
    ++count;
    sum += offset;
    squares += offset * offset;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return {.median = origin,
          .low = low,
          .high = high,
          .mean = origin + sum / count,
          .standard_deviation = std::sqrt(std::max(squares - sum * sum / count, 0.0) / count)};
}

}  // namespace

bool is_error_code(float value) {
  constexpr std::array kCodes{999.0F,   999.9F,   9999.0F,  9999.9F, 99999.0F, 999999.0F,
                              32767.0F, 32768.0F, 65535.0F, 0x1p31F, 0x1p32F};
  // These error codes are ordinary values when they are positive. A DS18B20's library gives the first when
  // the sensor is unplugged.
  constexpr std::array kNegativeCodes{-127.0F, -99.0F, -99.9F, -273.15F};
  const double size = std::abs(value);
  const bool is_round = size >= 1e12 && std::abs(std::log10(size) - std::round(std::log10(size))) < 1e-6;
  return size >= 1e37 || is_round ||
         std::ranges::count(kCodes, size) + std::ranges::count(kNegativeCodes, value) > 0;
}

Distribution distribution_of(std::span<const float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) throw Diverged();
  if (values.size() < kFewestForOutliers) return moments_within(values, values[0], HUGE_VAL);
  const Tails tails(values);
  const size_t kept = first_outlier(tails);
  const double reach = tails.distance_before(kept);
  Distribution found = moments_within(values, tails.median(), reach);
  found.spread = tails.spread();
  found.small = tails.small_size();
  found.has_outliers = kept < tails.far().size();
  if (values.size() < kFewestForTails) return found;
  if (found.spread > 0) found.tail = tails.rare_distance(reach) / found.spread;
  found.far_start = start_of_levels(tails, kept);
  return found;
}

Companding companding_for(const Distribution& distribution) {
  const auto gain_for = [](double unit) { return static_cast<float>(1 / std::max(unit, 1e-30)); };
  if (distribution.low >= 0 && distribution.small > 0 && distribution.median > 2 * distribution.small)
    return {0, gain_for(distribution.small / 8)};
  const double unit = distribution.spread > 0 ? distribution.spread : distribution.standard_deviation;
  return {static_cast<float>(distribution.median), gain_for(2 * unit)};
}

ValueBounds bounds_without_sentinels(std::span<const float> values) {
  if (values.size() < kFewestForOutliers) return {};
  const Tails tails(values);
  const std::span<const float> far = tails.far();
  size_t first = far.size(), others = 0;
  for (size_t i = far.size(); i-- > 0;) {
    if (!is_error_code(far[i]) && ++others > kFewValues) break;
    if (tails.follows_gap(i, is_error_code(far[i]) ? kLevelGap : kSentinelGap)) first = i;
  }
  if (first == far.size()) return {};
  const double reach = (tails.distance_before(first) + tails.distance(far[first])) / 2;
  return {static_cast<float>(tails.median() - reach), static_cast<float>(tails.median() + reach)};
}

std::vector<float> column_of(std::span<const float> table, size_t width, size_t column) {
  std::vector<float> values(table.size() / width);
  for (size_t row = 0; row < values.size(); ++row) values[row] = table[row * width + column];
  return values;
}

}  // namespace motesmith
