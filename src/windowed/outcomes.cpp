#include "windowed/outcomes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include "base/statistics.h"

namespace motesmith {
namespace {

std::vector<Rows> grouped(std::span<const Window> windows,
                          const std::function<int(const Window&, int row)>& key) {
  std::map<int, Rows> by_key;
  for (int row = 0; row < std::ssize(windows); ++row) by_key[key(windows[row], row)].push_back(row);
  std::vector<Rows> groups;
  groups.reserve(by_key.size());
  for (auto& [name, rows] : by_key) groups.push_back(std::move(rows));
  return groups;
}

std::vector<Rows> blocks_of(std::span<const Segment> segments, std::span<const Window> windows) {
  return grouped(windows, [&](const Window& window, int) { return segments[window.segment].unit; });
}

}  // namespace

std::map<std::string, Figure> figures_by(const Measurer& measure, std::span<const Segment> segments,
                                         std::span<const Window> windows, const Samplings& samplings) {
  return figures_over(blocks_of(segments, windows), measure, samplings);
}

IndependentUnits independent_units_of(const Dataset& data, std::span<const Window> windows) {
  const size_t count = blocks_of(data.segments, windows).size();
  const auto count_by = [&](int Segment::*key) {
    return grouped(windows, [&](const Window& window, int) { return data.segments[window.segment].*key; })
        .size();
  };
  const auto name = [&] {
    if (!data.groups.empty() && count <= count_by(&Segment::group)) return "groups";
    if (count > count_by(&Segment::take)) return "blocks of time";
    return data.example_rows > 0 && count > count_by(&Segment::recording) ? "examples" : "recordings";
  };
  return {name(), static_cast<int>(count)};
}

double ScoreSeparation::auc() {
  for (std::vector<float>& side : scores_) std::ranges::sort(side);
  double wins = 0;
  size_t below = 0, not_above = 0;
  for (const float score : scores_[1]) {
    while (below < scores_[0].size() && scores_[0][below] < score) ++below;
    while (not_above < scores_[0].size() && scores_[0][not_above] <= score) ++not_above;
    wins += static_cast<double>(below + not_above) / 2;
  }
  return wins / static_cast<double>(scores_[0].size() * scores_[1].size());
}

float ScoreSeparation::level(double recall) {
  std::vector<float>& positives = scores_[1];
  if (positives.empty()) return NAN;
  const auto missed = static_cast<ptrdiff_t>((1 - recall) * static_cast<double>(positives.size()) + 1e-6);
  return nth_smallest(positives, std::min(missed, std::ssize(positives) - 1));
}

double ScoreSeparation::false_positive_rate(double recall) {
  if (scores_[0].empty() || scores_[1].empty()) return NAN;
  const auto passed =
      std::ranges::count_if(scores_[0], [least = level(recall)](float score) { return score >= least; });
  return static_cast<double>(passed) / static_cast<double>(scores_[0].size());
}

void Outcomes::append(const Outcomes& more) {
  std::ranges::copy(more.outputs, std::back_inserter(outputs));
  std::ranges::copy(more.truths.labels, std::back_inserter(truths.labels));
  std::ranges::copy(more.truths.values, std::back_inserter(truths.values));
}

std::vector<Rows> rows_by_segment(std::span<const Window> windows) {
  return grouped(windows, [](const Window& window, int) { return window.segment; });
}

Sampling share_by_label(size_t rows, size_t labels, const std::function<bool(int, size_t)>& concerns) {
  std::vector<double> counts(labels), cases(rows);
  for (int row = 0; row < std::ssize(cases); ++row) {
    for (size_t label = 0; label < labels; ++label) counts[label] += concerns(row, label) ? 1 : 0;
  }
  for (int row = 0; row < std::ssize(cases); ++row) {
    for (size_t label = 0; label < labels; ++label)
      cases[row] += concerns(row, label) ? 1 / counts[label] : 0;
  }
  return share_by_cases(std::move(cases));
}

int most_probable(std::span<const float> outputs) {
  return static_cast<int>(std::ranges::max_element(outputs) - outputs.begin());
}

Outcomes Outcomes::of_rows(std::span<const int> rows) const {
  Outcomes some{.truths = truths.of_rows(rows)};
  for (const int row : rows) std::ranges::copy(of(row), std::back_inserter(some.outputs));
  return some;
}

Outcomes Outcomes::of_column(size_t column) const {
  Outcomes one{.truths = {truths.labels}};
  for (size_t at = column; at < outputs.size(); at += width()) {
    one.outputs.push_back(outputs[at]);
    one.truths.values.push_back(truths.values[at]);
  }
  return one;
}

Truths Truths::of_rows(std::span<const int> rows) const {
  Truths some;
  const size_t width = values.size() / labels.size();
  for (const int row : rows) {
    some.labels.push_back(labels[row]);
    std::ranges::copy(std::span(values).subspan(row * width, width), std::back_inserter(some.values));
  }
  return some;
}

}  // namespace motesmith
