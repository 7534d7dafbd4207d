#include "windowed/heads/output_head.h"

#include <fmt/core.h>
#include <algorithm>
#include <numeric>

#include "base/statistics.h"
#include "data/load.h"

namespace motesmith {

Dataset OutputHead::load(const Task& /*task*/, const DataOptions& options) const {
  return load_dataset(options);
}

Truths OutputHead::truths(const Dataset& data, std::span<const Window> windows, int length) const {
  Truths found;
  const size_t width = data.targets.size();
  for (const Window& window : windows) {
    const Segment& segment = data.segments[window.segment];
    found.labels.push_back(segment.label);
    const float* last = data.recordings[segment.recording].targets.data() +
                        (segment.first_row + window.offset + length - 1) * width;
    found.values.insert(found.values.end(), last, last + width);
  }
  return found;
}

double OutputHead::score(const Outcomes& outcomes, const std::string& metric) const {
  Rows all(outcomes.count());
  std::iota(all.begin(), all.end(), 0);
  return score_rows(outcomes, all, metric);
}

std::map<std::string, Figure> OutputHead::figures(const Outcomes& outcomes, const Dataset& data,
                                                  std::span<const Window> windows) const {
  std::map<std::string, Figure> found;
  for (const std::string& metric : kind.metrics) {
    const auto measure = [&](std::span<const int> rows) {
      return Measures{{metric, score_rows(outcomes, rows, metric)}};
    };
    found.merge(figures_by(measure, data.segments, windows, {{metric, sampling(outcomes, metric)}}));
  }
  return found;
}

Measures OutputHead::part_measures(const Outcomes& outcomes) const {
  Measures measures;
  for (const std::string& metric : kind.metrics) measures[metric] = score(outcomes, metric);
  return measures;
}

std::vector<std::vector<int>> OutputHead::confusion(const Outcomes& outcomes, size_t labels) const {
  std::vector counts(labels, std::vector<int>(labels));
  for (size_t row = 0; row < outcomes.count(); ++row) {
    const std::optional<int> given = answer(outcomes.of(row));
    if (!given) return {};
    ++counts[outcomes.truths.labels[row]][*given];
  }
  return counts;
}

float OutputHead::threshold(const Outcomes& outcomes, double share) const {
  std::vector<float> values(outcomes.count());
  for (size_t row = 0; row < values.size(); ++row) values[row] = std::ranges::max(outcomes.of(row));
  return nth_smallest(values, static_cast<size_t>(share * static_cast<double>(values.size())));
}

std::vector<std::string> OutputHead::cells(const ProgramSetup& setup, std::span<const float> outputs) const {
  std::vector<std::string> texts;
  for (const double output : with_output_offsets(setup, outputs))
    texts.push_back(fmt::format("{:.{}g}", output, setup.output_offsets.empty() ? 7 : 13));
  return texts;
}

std::vector<double> with_output_offsets(const ProgramSetup& setup, std::span<const float> outputs) {
  std::vector<double> values(outputs.begin(), outputs.end());
  for (size_t i = 0; i < setup.output_offsets.size(); ++i) values.at(i) += setup.output_offsets[i];
  return values;
}

}  // namespace motesmith
