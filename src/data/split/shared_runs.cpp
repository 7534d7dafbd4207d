#include "data/split/shared_runs.h"

#include <Eigen/QR>
#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/hash.h"
#include "base/parallel.h"

namespace motesmith {
namespace {

using Values = std::span<const float>;

constexpr int64_t kFewestKeyValues = 12, kFewestKeyRows = 3;
// A shared run must be this long, unless it joins the end of one segment to the start of another.
constexpr int64_t kLongRunValues = 192, kLongRunRows = 32;
constexpr int kMostPartialCopies = 4;
// The limit keeps the filter of keys in the processor's cache.
constexpr int64_t kMostInnerKeys = 1 << 16;
// A table's row of this many columns may be a window of a signal.
constexpr int64_t kFewestWindowColumns = 24;

Values values_of(const Dataset& data, const Segment& segment) {
  return {data.row(segment, 0), data.row(segment, segment.rows)};
}

// Estimates from each column's values whether a table of this size could hold a row twice by chance.
class RowChances {
 public:
  RowChances(const Dataset& data, const std::unordered_map<uint64_t, int>& distinct)
      : counts_(data.channels.size()), rows_(static_cast<double>(data.segments.size())) {
    constexpr int kMostSampled = 4096;
    for (const Segment& segment : data.segments) {
      const auto first = distinct.find(hash_of_values(data, segment));
      if (first == distinct.end() || &data.segments[first->second] != &segment) continue;
      for (size_t column = 0; column < counts_.size(); ++column)
        ++counts_[column][data.row(segment, 0)[column]];
      if (++sampled_ == kMostSampled) break;
    }
  }

  bool is_likely(Values row) const {
    constexpr double kLikely = 0.05;
    double expected = rows_;
    for (size_t column = 0; column < row.size(); ++column) {
      const auto seen = counts_[column].find(row[column]);
      expected *= (seen == counts_[column].end() ? 1.0 : seen->second) / sampled_;
    }
    return expected > kLikely;
  }

 private:
  std::vector<std::unordered_map<float, int>> counts_;
  double rows_;
  int sampled_ = 0;
};

// Returns true if a segment only repeats one row or one value.
bool is_blank(Values values, size_t channels) {
  const size_t period = values.size() > channels ? channels : 1;
  return std::ranges::equal(values.subspan(period), values.first(values.size() - period));
}

// Detects synthetic signals, which match each other wherever their phases agree without being copies. In a
// ramp or a sum of up to three pure tones, x[n] is a fixed combination of x[n - k] + x[n + k] at three lags.
// No real recording follows that for long.
bool is_generated(Values values, int64_t channels) {
  constexpr int64_t kFewestRows = 16, kMostRows = 256, kTones = 3;
  constexpr double kMostUnexplained = 1e-5;
  const int64_t rows = std::min(std::ssize(values) / channels, kMostRows),
                lag = std::max<int64_t>(rows / 12, 1);
  for (int64_t channel = 0; channel < channels && rows >= kFewestRows; ++channel) {
    const auto at = [&](int64_t row) { return double{values[row * channels + channel]} - values[channel]; };
    Eigen::MatrixXd around = Eigen::MatrixXd::Ones(rows - 2 * kTones * lag, kTones + 1);
    Eigen::VectorXd own(around.rows());
    for (int64_t row = 0; row < around.rows(); ++row) {
      const int64_t middle = row + kTones * lag;
      own[row] = at(middle);
      for (int64_t step = 1; step <= kTones; ++step)
        around(row, step) = at(middle - step * lag) + at(middle + step * lag);
    }
    const double unexplained = (own - around * around.colPivHouseholderQr().solve(own)).squaredNorm();
    if (unexplained > kMostUnexplained * (own.array() - own.mean()).square().sum() + 1e-30) return false;
  }
  return rows >= kFewestRows;
}

void find_equal_segments(const Dataset& data, const RunSearch& search) {
  std::unordered_map<uint64_t, int> firsts;
  firsts.reserve(data.segments.size());
  for (int index = 0; index < std::ssize(data.segments); ++index) {
    if (search.is_looked_for(data.segments[index]))
      firsts.emplace(hash_of_values(data, data.segments[index]), index);
  }
  if (firsts.size() == data.segments.size()) return;
  std::optional<RowChances> chances;
  for (int index = 0; index < std::ssize(data.segments); ++index) {
    const Segment& segment = data.segments[index];
    const auto first =
        search.is_searched(segment) ? firsts.find(hash_of_values(data, segment)) : firsts.end();
    if (first == firsts.end() || first->second == index) continue;
    const Values values = values_of(data, segment);
    if (is_blank(values, data.channels.size()) || is_generated(values, std::ssize(data.channels))) continue;
    if (data.medium == Medium::table && !chances) chances.emplace(data, firsts);
    if (chances ? !chances->is_likely(values) : std::ssize(values) >= kFewestKeyValues)
      search.found({index, first->second, 0, 0, std::ssize(values)});
  }
}

// Short keys are taken from both ends of each segment, and at intervals between. Every position in the
// searched segments is then looked up, and each match is extended in both directions.
class RunFinder {
 public:
  RunFinder(const Dataset& data, const RunSearch& search)
      : data_(data),
        search_(search),
        step_(data.medium == Medium::table ? 1 : std::ssize(data.channels)),
        key_values_(step_ * std::max(kFewestKeyRows, (kFewestKeyValues + step_ - 1) / step_)) {
    int64_t rows = 0;
    for (const Segment& segment : data.segments) rows += std::ssize(values_of(data, segment)) / step_;
    const int64_t interval = step_ * std::max(kLongRunRows / 2, rows / kMostInnerKeys);
    const uint64_t most_keys = rows * step_ / interval + 2 * data.segments.size();
    filter_.resize(std::bit_ceil(32 * most_keys));
    hash_filter_.resize(filter_.size());
    filter_shift_ = 64 - std::countr_zero(filter_.size());
    for (int index = 0; index < std::ssize(data.segments); ++index) {
      if (!search.is_looked_for(data.segments[index])) continue;
      const int64_t last = std::ssize(values_of(data, data.segments[index])) - key_values_;
      for (int64_t at = 0; at < last + interval && last >= 0; at += interval)
        add_key(index, std::min(at, last));
    }
  }

  void find() {
    // Most segments match nothing, and are read only this once.
    std::vector<char> has_match(data_.segments.size());
    in_parallel(static_cast<int>(has_match.size()), search_.cores,
                [&](int index) { each_match(index, [&](Key&, int64_t) { has_match[index] = 1; }); });
    for (int index = 0; index < std::ssize(data_.segments); ++index) {
      if (has_match[index] == 0) continue;
      each_match(index, [&](Key& key, int64_t) { ++(key.segment == index ? key.repeats : key.matches); });
    }
    for (int index = 0; index < std::ssize(data_.segments); ++index) {
      if (has_match[index] == 0 || !search_.is_searched(data_.segments[index])) continue;
      SharedRun latest;
      each_match(index, [&](const Key& key, int64_t at) {
        const bool is_known = key.segment == latest.other && at < latest.first + latest.length &&
                              at - key.at == latest.first - latest.other_first;
        if (is_known || key.repeats > 1 || !search_.is_wanted(index, key.segment)) return;
        latest = followed(index, at, key);
        if (is_convincing(latest, key)) search_.found(latest);
      });
    }
  }

 private:
  struct Key {
    int segment = 0;
    int64_t at = 0;
    int repeats = 0;  // This counts matches in the key's own segment. A periodic signal has many.
    int matches = 0;  // This counts matches in other segments.
  };

  size_t filter_bit(const float* key) const {
    const auto bits = [&](int64_t at) { return uint64_t{std::bit_cast<uint32_t>(key[at])}; };
    constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
    return (((bits(0) << 32 | bits(key_values_ - 1)) * kMixer >> 7) + bits(key_values_ / 2)) * kMixer >>
           filter_shift_;
  }

  uint64_t hash_of_key(const float* key) const { return hash_bytes(std::as_bytes(Values(key, key_values_))); }

  bool is_varied(const float* key) const {
    int64_t distinct = 0;
    for (const float* value = key; value != key + key_values_ && 2 * distinct <= kFewestKeyValues; ++value)
      distinct += std::find(key, value, *value) == value;
    return 2 * distinct > kFewestKeyValues && !std::equal(key, key + step_, key + step_) &&
           !std::equal(key + step_, key + 2 * step_, key + 2 * step_);
  }

  void add_key(int segment, int64_t at) {
    const float* key = data_.row(data_.segments[segment], 0) + at;
    if (!is_varied(key)) return;
    const uint64_t hash = hash_of_key(key);
    keys_.emplace(hash, Key{segment, at});
    hash_filter_[hash >> filter_shift_] = true;
    filter_[filter_bit(key)] = true;
  }

  template <class Visit>
  void each_match(int segment, const Visit& visit) {
    const Values values = values_of(data_, data_.segments[segment]);
    for (int64_t at = 0; at + key_values_ <= std::ssize(values); at += step_) {
      if (!filter_[filter_bit(&values[at])]) continue;
      const uint64_t hash = hash_of_key(&values[at]);
      if (!hash_filter_[hash >> filter_shift_]) continue;
      const auto key = keys_.find(hash);
      if (key != keys_.end() && (key->second.segment != segment || key->second.at != at))
        visit(key->second, at);
    }
  }

  SharedRun followed(int segment, int64_t at, const Key& key) const {
    const Values own = values_of(data_, data_.segments[segment]),
                 other = values_of(data_, data_.segments[key.segment]);
    int64_t before = 0, after = 0;
    while (before < std::min(at, key.at) && own[at - before - 1] == other[key.at - before - 1]) ++before;
    while (at + after < std::ssize(own) && key.at + after < std::ssize(other) &&
           own[at + after] == other[key.at + after])
      ++after;
    before -= before % step_;
    return {segment, key.segment, at - before, key.at - before, before + after - after % step_};
  }

  bool is_convincing(const SharedRun& run, const Key& key) const {
    const auto ends = [&](int segment, int64_t first) {
      return first + run.length == std::ssize(values_of(data_, data_.segments[segment]));
    };
    const bool joins_ends = (run.first == 0 || run.other_first == 0) &&
                            (ends(run.segment, run.first) || ends(run.other, run.other_first));
    const Values rest = values_of(data_, data_.segments[run.other]);
    // A short run that many segments share is a cue or a jingle, not a copy.
    const bool is_cue = key.matches > kMostPartialCopies && 2 * run.length < std::ssize(rest);
    return (joins_ends || (run.length >= std::max(kLongRunValues, kLongRunRows * step_) && !is_cue)) &&
           !is_generated(rest.subspan(run.length < kLongRunRows * step_ ? 0 : run.other_first), step_);
  }

  const Dataset& data_;
  const RunSearch& search_;
  int64_t step_, key_values_;
  // The first looks at three of a key's values, which in quiet sound often match by chance.
  std::vector<bool> filter_, hash_filter_;
  int filter_shift_ = 0;
  std::unordered_map<uint64_t, Key> keys_;
};

}  // namespace

uint64_t hash_of_values(const Dataset& data, const Segment& segment) {
  return hash_bytes(std::as_bytes(values_of(data, segment)));
}

void find_shared_runs(const Dataset& data, const RunSearch& search) {
  find_equal_segments(data, search);
  const bool has_runs = data.medium == Medium::table ? std::ssize(data.channels) >= kFewestWindowColumns
                                                     : data.medium != Medium::image;
  if (has_runs) RunFinder(data, search).find();
}

}  // namespace motesmith
