#include "data/split/neighbours.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include "base/statistics.h"

namespace motesmith {
namespace {

using Column = std::vector<double>;

constexpr size_t kMostComparedExamples = 20'000, kFewestComparedExamples = 8, kMostInterleavedLogs = 4;
// Neighbours leak into each other above these autocorrelations: the first for any one column, and the second
// on average.
constexpr double kStrongCorrelation = 0.25, kWideCorrelation = 0.08;
constexpr double kStandardErrors = 4;

bool is_sort_key(const Column& column) {
  size_t rises = 0, falls = 0;
  for (size_t at = 1; at < column.size(); ++at) {
    rises += column[at] > column[at - 1];
    falls += column[at] < column[at - 1];
  }
  return std::min(rises, falls) == 0 && rises + falls >= kFewestComparedExamples;
}

// Subtracts a linear trend from each stretch of rows, which removes the effect of sorting the table.
void remove_trend(Column& column) {
  const size_t stretches = std::clamp<size_t>(column.size() / 32, 1, 16);
  for (size_t stretch = 0; stretch < stretches; ++stretch) {
    const size_t first = column.size() * stretch / stretches, end = column.size() * (stretch + 1) / stretches;
    const auto place = [&](size_t at) {
      return static_cast<double>(at) - static_cast<double>(first + end - 1) / 2;
    };
    double mean = 0, products = 0, squares = 0;
    for (size_t at = first; at < end; ++at) {
      mean += column[at] / static_cast<double>(end - first);
      products += place(at) * column[at];
      squares += place(at) * place(at);
    }
    for (size_t at = first; at < end; ++at) column[at] -= mean + place(at) * products / squares;
  }
}

// Accumulates the autocorrelation of being above the median, which is robust to outliers.
struct Autocorrelation {
  double products = 0, squares = 0, pairs = 0;

  void add(const Column& column, size_t lag) {
    const double middle = median(column, Middle::upper);
    Column above(column.size());
    std::ranges::transform(column, above.begin(),
                           [&](double value) { return (value > middle) - (value < middle); });
    const double mean = std::reduce(above.begin(), above.end()) / static_cast<double>(above.size());
    for (size_t at = lag; at < above.size(); ++at) {
      products += (above[at] - mean) * (above[at - lag] - mean);
      squares += (above[at] - mean) * (above[at] - mean);
    }
    pairs += static_cast<double>(above.size() - lag);
  }
};

void add_examples(const Dataset& data, const std::vector<const Segment*>& examples, size_t lag,
                  std::vector<Autocorrelation>& correlations) {
  std::vector<Column> columns, targets(data.targets.size());
  for (const Segment* example : examples) {
    const std::vector<double> summary = summary_of(data, *example);
    columns.resize(summary.size());
    for (size_t index = 0; index < summary.size(); ++index) columns[index].push_back(summary[index]);
    for (size_t index = 0; index < targets.size(); ++index) {
      targets[index].push_back(
          data.recordings[example->recording].targets[example->first_row * targets.size() + index]);
    }
  }
  const bool is_sorted =
      std::ranges::any_of(columns, is_sort_key) || std::ranges::any_of(targets, is_sort_key);
  correlations.resize(columns.size());
  for (size_t index = 0; index < columns.size(); ++index) {
    if (is_sort_key(columns[index])) continue;
    if (is_sorted) remove_trend(columns[index]);
    correlations[index].add(columns[index], lag);
  }
}

bool is_beyond_chance(std::vector<Autocorrelation> correlations) {
  std::erase_if(correlations, [](const Autocorrelation& one) { return one.squares == 0; });
  double mean = 0, pairs = 0;
  for (const Autocorrelation& one : correlations) {
    const double correlation = one.products / one.squares;
    if (correlation > std::max(kStrongCorrelation, kStandardErrors / std::sqrt(one.pairs))) return true;
    mean += correlation / static_cast<double>(correlations.size());
    pairs = std::max(pairs, one.pairs);
  }
  return pairs > 0 && mean > std::max(kWideCorrelation, kStandardErrors / std::sqrt(pairs));
}

}  // namespace

std::vector<double> summary_of(const Dataset& data, const Segment& segment) {
  const size_t width = data.channels.size();
  std::vector<double> summary(segment.rows > 1 ? 2 * width : width);
  for (int row = 0; row < segment.rows; ++row) {
    for (size_t channel = 0; channel < width; ++channel) summary[channel] += data.row(segment, row)[channel];
  }
  for (size_t channel = 0; channel < width; ++channel) summary[channel] /= segment.rows;
  if (segment.rows == 1) return summary;
  for (int row = 0; row < segment.rows; ++row) {
    for (size_t channel = 0; channel < width; ++channel) {
      const double deviation = data.row(segment, row)[channel] - summary[channel];
      summary[width + channel] += deviation * deviation / segment.rows;
    }
  }
  for (size_t channel = 0; channel < width; ++channel)
    summary[width + channel] = std::log(summary[width + channel] + 1e-30);
  return summary;
}

// The rows of a few sensors may take turns in one log.
bool are_neighbours_alike(const Dataset& data) {
  std::map<std::pair<int, int>, std::vector<const Segment*>> by_file_and_label;
  for (const Segment& segment : data.segments)
    by_file_and_label[{segment.recording, segment.label}].push_back(&segment);
  std::vector<std::vector<const Segment*>> lists;
  for (auto& [key, examples] : by_file_and_label) {
    const size_t share = kMostComparedExamples * examples.size() / data.segments.size();
    examples.resize(std::min(examples.size(), std::max(share, kFewestComparedExamples)));
    if (examples.size() >= kFewestComparedExamples) lists.push_back(std::move(examples));
  }
  for (size_t lag = 1; lag <= kMostInterleavedLogs; ++lag) {
    std::vector<Autocorrelation> correlations;
    for (const std::vector<const Segment*>& examples : lists) add_examples(data, examples, lag, correlations);
    if (is_beyond_chance(std::move(correlations))) return true;
  }
  return false;
}

}  // namespace motesmith
